-- What a message or note of the user's was understood to mean: places in its text, and no words.
CREATE TABLE meanings (
    memory_id INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    clauses TEXT NOT NULL
);
-- 0 for a bare question or request.
ALTER TABLE memories ADD COLUMN tells INTEGER NOT NULL DEFAULT 1;
UPDATE memories SET tells = 0 WHERE kind = 'reply';

-- A row for each version. The last of a uid is how it stands, so forgetting or undoing a change takes it back.
CREATE TABLE commitments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL,
    title TEXT NOT NULL,
    timing TEXT NOT NULL,
    first_day TEXT NOT NULL,
    last_day TEXT NOT NULL,
    is_reminder INTEGER NOT NULL,
    lead INTEGER,
    cancelled INTEGER NOT NULL,
    source TEXT NOT NULL,
    memory_id INTEGER REFERENCES memories ON DELETE CASCADE,
    words_start INTEGER NOT NULL,
    words_length INTEGER NOT NULL,
    changed_by INTEGER REFERENCES memories ON DELETE CASCADE,
    known_at TEXT NOT NULL
);
CREATE INDEX commitments_by_uid ON commitments (uid, id);
CREATE INDEX commitments_by_day ON commitments (last_day);
CREATE INDEX commitments_by_memory ON commitments (memory_id);
CREATE INDEX commitments_by_change ON commitments (changed_by);

CREATE TABLE facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    attribute TEXT NOT NULL,
    value TEXT NOT NULL,
    about TEXT NOT NULL,
    thing TEXT NOT NULL,
    holds INTEGER NOT NULL,
    is_news INTEGER NOT NULL,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    words_start INTEGER NOT NULL,
    words_length INTEGER NOT NULL,
    replaced_by INTEGER
);
CREATE INDEX facts_by_memory ON facts (memory_id);
CREATE INDEX facts_by_successor ON facts (replaced_by) WHERE replaced_by IS NOT NULL;
CREATE TRIGGER fact_deleted AFTER DELETE ON facts BEGIN
    UPDATE facts SET replaced_by = old.replaced_by WHERE replaced_by = old.id;
END;

-- Blocks that the user moved or took out by hand while commitments had no rows. Each goes once it is in its row.
CREATE TABLE edited_blocks (
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    day TEXT NOT NULL,
    starts TEXT,
    ends TEXT
);
INSERT INTO edited_blocks
SELECT memories.id, day, json_extract(slot.value, '$.start'), json_extract(slot.value, '$.end')
FROM days, json_each(body, '$.commitment_ids') AS taken
JOIN memories ON memories.id = taken.value
LEFT JOIN json_each(body, '$.slots') AS slot
    ON json_extract(slot.value, '$.kind') = 'commitment' AND json_extract(slot.value, '$.memory_id') = taken.value
WHERE days.kind = 'plan' AND json_extract(body, '$.edited');
UPDATE days SET body = json_set(body, '$.steps', json((
    SELECT json_group_object(
        coalesce('memory:' || json_extract(value, '$.memory_id'), 'value:' || json_extract(value, '$.value_id')),
        json_extract(value, '$.steps_log_id')
    ) FROM json_each(body, '$.slots') WHERE json_extract(value, '$.steps_log_id') IS NOT NULL
))) WHERE kind = 'plan';
UPDATE days SET body = json_set(json_remove(body, '$.commitment_ids'), '$.slots', json((
    SELECT json_group_array(json(value)) FROM json_each(body, '$.slots') WHERE json_extract(value, '$.kind') != 'commitment'
))) WHERE kind = 'plan';

-- What else came with a reply: what was noted, the model's own part of it, and what it speaks of or asks.
ALTER TABLE attachments ADD COLUMN noted_id INTEGER REFERENCES actions ON DELETE SET NULL;
ALTER TABLE attachments ADD COLUMN written_id INTEGER REFERENCES outputs;
ALTER TABLE attachments ADD COLUMN thread TEXT NOT NULL DEFAULT '{}';

DELETE FROM work WHERE kind = 'supersede';
INSERT INTO work (kind, subject) SELECT 'understand', id FROM memories
WHERE kind IN ('chat', 'note', 'profile') AND speaker IS NULL AND source NOT GLOB 'import:*';

CREATE TRIGGER words_told AFTER INSERT ON memories
WHEN new.kind IN ('chat', 'note', 'profile') AND new.speaker IS NULL AND new.source NOT GLOB 'import:*' BEGIN
    INSERT OR IGNORE INTO work (kind, subject) VALUES ('understand', new.id);
END;

DROP TRIGGER successor_forgotten;
CREATE TRIGGER successor_forgotten AFTER DELETE ON memories BEGIN
    UPDATE memories SET superseded_by = old.superseded_by WHERE superseded_by = old.id;
    DELETE FROM work WHERE kind = 'understand' AND subject = old.id;
END;

DROP TRIGGER memory_edited;
CREATE TRIGGER memory_edited AFTER UPDATE OF text ON memories BEGIN
    INSERT INTO erased VALUES ('memory', old.id, old.at);
    INSERT INTO memory_words (memory_words, rowid, text, speaker) VALUES ('delete', old.id, old.text, old.speaker);
    INSERT INTO memory_words (rowid, text, speaker) VALUES (new.id, new.text, new.speaker);
    INSERT INTO work (kind, subject) VALUES ('index', new.id), ('understand', new.id)
    ON CONFLICT DO UPDATE SET ticket = ticket + 1;
    -- What it means is worked out anew, and its old words go at once.
    DELETE FROM meanings WHERE memory_id = old.id;
    DELETE FROM facts WHERE memory_id = old.id;
    UPDATE commitments SET words_length = 0 WHERE memory_id = old.id;
    DELETE FROM commitments WHERE changed_by = old.id;
    UPDATE commitments SET title = '' WHERE memory_id = old.id AND NOT instr(new.text, title)
    AND title IN (SELECT title FROM commitments WHERE id IN (
        SELECT min(id) FROM commitments WHERE memory_id = old.id GROUP BY uid
    ));
    UPDATE memories SET superseded_by = NULL WHERE superseded_by = old.id OR id = old.id;
END;

-- The last reminder of each commitment that each way has told.
CREATE TABLE tellings (
    uid TEXT NOT NULL,
    way TEXT NOT NULL,
    day TEXT NOT NULL,
    place TEXT NOT NULL,
    at TEXT NOT NULL,
    failures INTEGER NOT NULL,
    PRIMARY KEY (uid, way)
);

-- iCalendar's SEQUENCE. It must rise when a version is taken back too.
CREATE TABLE commitment_changes (uid TEXT PRIMARY KEY, changes INTEGER NOT NULL);
CREATE TRIGGER commitment_changed AFTER INSERT ON commitments BEGIN
    INSERT INTO commitment_changes VALUES (new.uid, 0) ON CONFLICT DO UPDATE SET changes = changes + 1;
END;
CREATE TRIGGER commitment_erased AFTER DELETE ON commitments BEGIN
    INSERT INTO erased VALUES ('commitment', old.id, old.uid);
    UPDATE commitment_changes SET changes = changes + 1 WHERE uid = old.uid;
    DELETE FROM tellings WHERE uid = old.uid AND NOT EXISTS (SELECT 1 FROM commitments WHERE uid = old.uid);
END;

-- A story's summary, under the first post that it was written from. `sources` has each such post's text hash by its id.
-- `log_id` is NULL if no try passed the checks.
CREATE TABLE summaries (
    post_id INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE,
    sources TEXT NOT NULL,
    story_size INTEGER NOT NULL,
    log_id INTEGER REFERENCES outputs
);

-- What was written from a post goes with its words.
CREATE TRIGGER summarised_post_erased AFTER INSERT ON erased
WHEN new.kind = 'post' AND EXISTS (SELECT 1 FROM derived_from WHERE parent = 'post:' || new.id) BEGIN
    INSERT INTO work (kind, subject) VALUES ('withdraw', new.id) ON CONFLICT DO UPDATE SET ticket = ticket + 1;
END;

-- Posts saved for later, in the order of saving. They do not expire.
CREATE TABLE saved_posts (id INTEGER PRIMARY KEY, post_id INTEGER NOT NULL UNIQUE REFERENCES posts ON DELETE CASCADE);

DROP VIEW shown_posts;
CREATE VIEW shown_posts AS
SELECT *, id IN (SELECT post_id FROM saved_posts) AS saved FROM posts WHERE id NOT IN hidden_posts;

CREATE INDEX posts_to_the_user ON posts (protection) WHERE protection IN ('direct', 'mention');

-- Statuses that need no answer. By the server's id, since a reply can be seen before the post, and outlasts it.
CREATE TABLE answered (
    id INTEGER PRIMARY KEY,
    server TEXT NOT NULL,
    status_id TEXT NOT NULL,
    how TEXT NOT NULL CHECK (how IN ('replied', 'dismissed')),
    -- The post has expired or was deleted, so its notification is not taken in again.
    gone INTEGER NOT NULL DEFAULT 0,
    UNIQUE (server, status_id)
);

INSERT OR IGNORE INTO answered (server, status_id, how)
SELECT server, json_extract(post, '$.reply_to'), 'replied' FROM posts
WHERE protection = 'own' AND json_extract(post, '$.reply_to') IS NOT NULL;

CREATE TRIGGER own_reply_stored AFTER INSERT ON posts
WHEN new.protection = 'own' AND json_extract(new.post, '$.reply_to') IS NOT NULL BEGIN
    INSERT INTO answered (server, status_id, how) VALUES (new.server, json_extract(new.post, '$.reply_to'), 'replied')
    ON CONFLICT DO UPDATE SET how = 'replied';
END;

CREATE TRIGGER mention_gone AFTER DELETE ON posts WHEN old.protection IN ('direct', 'mention') BEGIN
    INSERT INTO answered (server, status_id, how, gone) VALUES (old.server, old.status_id, 'dismissed', 1)
    ON CONFLICT DO UPDATE SET gone = 1;
END;
