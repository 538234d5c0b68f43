-- == Mutes and filters

-- Posts that the user's own mutes, blocks and filters hide. They are kept, so that undoing a mute brings them back.
CREATE TABLE hidden_posts (post_id INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE);

-- Whatever shows, counts, searches or judges posts reads this.
CREATE VIEW shown_posts AS SELECT * FROM posts WHERE id NOT IN hidden_posts;

-- Boosters whom the user's mutes hide, taken out of `boosted_by` meanwhile.
CREATE TABLE hidden_boosts (
    post_id INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    acct TEXT NOT NULL,
    PRIMARY KEY (post_id, acct)
) WITHOUT ROWID;

CREATE INDEX posts_by_check ON posts (checked_at);

-- After a restore, the server may hold filters of Guardian's that the record does not know.
CREATE TRIGGER filters_follow_restore AFTER INSERT ON state
WHEN new.key = 'synced_at' AND EXISTS (SELECT 1 FROM state WHERE key = 'filters_restored') BEGIN
    INSERT INTO work (kind, subject) VALUES ('filters', 0) ON CONFLICT DO UPDATE SET ticket = ticket + 1;
END;

-- == Reading the feed

-- The local day on which a post was fetched. It is set once, so a change of zone moves no post.
ALTER TABLE posts ADD COLUMN day TEXT;
CREATE INDEX posts_by_day ON posts (day);

-- It came into a timeline by itself, whether or not someone also boosted it.
ALTER TABLE posts ADD COLUMN by_itself INTEGER NOT NULL DEFAULT 1;
UPDATE posts SET by_itself = 0 WHERE boosted_by != '[]';

-- It came into the home timeline, and not only into a list's or a hashtag's.
ALTER TABLE posts ADD COLUMN at_home INTEGER NOT NULL DEFAULT 1;

CREATE INDEX posts_by_quote ON posts (json_extract(post, '$.quote.status_id'))
WHERE json_extract(post, '$.quote.status_id') IS NOT NULL;

-- Each time that the user marks posts as read has a number, so the latest can be taken back. 0 is unread.
ALTER TABLE posts ADD COLUMN marking INTEGER NOT NULL DEFAULT 0;
WITH place AS (SELECT value FROM state WHERE key = 'feed_place' AND json_extract(value, '$.read_before') IS NOT NULL)
UPDATE posts SET marking = 1 WHERE coalesce(
    (SELECT posts.id <= json_extract(value, '$.last_id')
        AND julianday(feed_at) <= julianday(json_extract(value, '$.read_before')) FROM place),
    -- With nothing marked, catching up went back two days.
    julianday(fetched_at) < (SELECT julianday(max(fetched_at)) - 2 FROM posts)
);
CREATE INDEX posts_by_marking ON posts (marking, day);

-- Search now reads fancy letters as plain ones, which SQL cannot do.
INSERT INTO state SELECT 'words_outdated', 'yes' FROM posts LIMIT 1;

CREATE INDEX scores_by_correction ON scores (correction_id) WHERE correction_id IS NOT NULL;

-- The revision of a value that the user accepted from this correction's proposal.
ALTER TABLE corrections ADD COLUMN led_to_value INTEGER REFERENCES stated_values;
ALTER TABLE corrections ADD COLUMN led_to_revision INTEGER;

-- == Values

-- The parts of a reading that the user set. In earlier formats, those that changed while the sentence did not.
ALTER TABLE value_revisions ADD COLUMN by_hand TEXT NOT NULL DEFAULT '[]';
UPDATE value_revisions SET by_hand = (
    SELECT json_group_array(later.key)
    FROM json_each(value_revisions.reading) AS later, json_each((
        SELECT reading FROM value_revisions AS first
        WHERE first.value_id = value_revisions.value_id AND first.statement = value_revisions.statement
        ORDER BY first.revision LIMIT 1
    )) AS read
    WHERE later.key = read.key AND later.key != 'question' AND later.value IS NOT read.value
);

-- An earlier reader made this reading, and the user has not yet chosen between it and a new one.
ALTER TABLE value_revisions ADD COLUMN is_outdated INTEGER NOT NULL DEFAULT 0;
UPDATE value_revisions SET is_outdated = 1;

-- A value that acted while it asked about its time goes on acting.
UPDATE value_revisions SET reading = json_set(reading, '$.question', NULL)
WHERE json_extract(reading, '$.action') != 'none';

-- == Imports

-- Shared by the memories of one import, of any number of files. Those of earlier formats have only their source.
ALTER TABLE memories ADD COLUMN import_id INTEGER;

-- == Erasing, and pointers in place of copies

-- Entries of imported files that were forgotten, so that no import brings them back. The salt is in `state`.
CREATE TABLE forgotten_imports (hash TEXT PRIMARY KEY) WITHOUT ROWID;

-- Rows whose words were deleted or changed, until the file's free space and the backups are scrubbed of them.
-- `mark` tells the row from one with the same id in the backup of another record.
CREATE TABLE erased (kind TEXT NOT NULL, id INTEGER NOT NULL, mark TEXT NOT NULL);

CREATE TRIGGER memory_erased AFTER DELETE ON memories BEGIN
    INSERT INTO erased VALUES ('memory', old.id, old.at);
END;

CREATE TRIGGER memory_edited AFTER UPDATE OF text ON memories BEGIN
    INSERT INTO erased VALUES ('memory', old.id, old.at);
    INSERT INTO memory_words (memory_words, rowid, text, speaker) VALUES ('delete', old.id, old.text, old.speaker);
    INSERT INTO memory_words (rowid, text, speaker) VALUES (new.id, new.text, new.speaker);
    INSERT INTO work (kind, subject) VALUES ('index', new.id) ON CONFLICT DO UPDATE SET ticket = ticket + 1;
    -- Whether it outdates another, or is outdated, is worked out anew.
    INSERT OR IGNORE INTO work (kind, subject)
    SELECT 'supersede', id FROM memories WHERE superseded_by = old.id OR id = old.superseded_by;
    UPDATE memories SET superseded_by = NULL WHERE superseded_by = old.id OR id = old.id;
END;

CREATE TRIGGER output_erased AFTER UPDATE OF text ON outputs BEGIN
    INSERT INTO erased VALUES ('output', old.id, old.chain_hash);
END;

CREATE TRIGGER correction_erased AFTER DELETE ON corrections BEGIN
    INSERT INTO erased VALUES ('explanation', old.id, old.at);
END;

CREATE TRIGGER explanation_erased AFTER UPDATE OF because ON corrections BEGIN
    INSERT INTO erased VALUES ('explanation', old.id, old.at);
END;

CREATE TRIGGER wording_erased AFTER DELETE ON value_revisions BEGIN
    INSERT INTO erased VALUES ('wording', old.value_id, old.revision || old.at);
END;

CREATE TRIGGER post_erased AFTER DELETE ON posts BEGIN
    INSERT INTO erased VALUES ('post', old.id, old.status_id);
END;

CREATE TRIGGER post_edited AFTER UPDATE OF text_hash ON posts WHEN old.text_hash != new.text_hash BEGIN
    INSERT INTO erased VALUES ('post', old.id, old.status_id);
END;

-- A card points to its value. It holds a draft only while that waits for a yes.
UPDATE actions SET change = json_object('kind', 'remove_value', 'value_id', json_extract(change, '$.value.id'))
WHERE json_extract(change, '$.kind') = 'remove_value';

UPDATE actions SET change = CASE state
    WHEN 'proposed' THEN json_object('kind', 'add_value', 'drafts', json_array(json_extract(change, '$.value')))
    WHEN 'declined' THEN json_object('kind', 'add_value')
    ELSE json_object('kind', 'add_value', 'value_ids', json_array(json_extract(change, '$.value.id')))
END WHERE json_extract(change, '$.kind') = 'add_value';

-- A digest's reason points to the other post that it rests on: the best match above a reply, or the one corrected.
WITH RECURSIVE above (reply, id, depth) AS (
    SELECT post_id, post_id, 0 FROM digest_posts
    UNION SELECT reply, parent.id, depth + 1 FROM above JOIN posts child ON child.id = above.id
    JOIN posts parent ON parent.server = child.server AND parent.status_id = json_extract(child.post, '$.reply_to')
    WHERE depth < 3
)
UPDATE digest_posts SET verdict = json_set(verdict, '$.reasons', (
    SELECT json_group_array(json_set(reason.value, '$.post_id', CASE json_extract(reason.value, '$.decided_by')
        WHEN 'parent' THEN (
            SELECT id || '' FROM above JOIN posts USING (id) JOIN scores USING (text_hash)
            WHERE reply = digest_posts.post_id AND depth > 0 AND value_id = json_extract(reason.value, '$.value_id')
            ORDER BY match DESC, depth LIMIT 1
        )
        WHEN 'similar_correction' THEN (
            SELECT post_id || '' FROM corrections WHERE id = json_extract(reason.value, '$.correction_id')
        )
    END)) FROM json_each(verdict, '$.reasons') reason
)) WHERE verdict LIKE '%"parent"%' OR verdict LIKE '%"similar_correction"%';

-- A digest points to the wording of a value, and keeps no words of it, of a post or of a correction.
UPDATE digest_posts SET verdict = json_set(verdict, '$.reasons', (
    SELECT json_group_array(json_set(reason.value, '$.statement', NULL, '$.evidence', '', '$.passage', (
        SELECT coalesce(max(passage), 0) FROM scores JOIN posts USING (text_hash)
        WHERE posts.id = coalesce(json_extract(reason.value, '$.post_id'), post_id)
        AND value_id = json_extract(reason.value, '$.value_id')
    ), '$.revision', (
        SELECT max(revision) FROM value_revisions
        WHERE value_id = json_extract(reason.value, '$.value_id')
        AND statement = json_extract(reason.value, '$.statement')
    ))) FROM json_each(verdict, '$.reasons') reason
));

UPDATE days SET body = json_set(body, '$.by_value', (
    SELECT json_group_array(json_set(json_remove(tally.value, '$.statement'), '$.revision', (
        SELECT max(revision) FROM value_revisions
        WHERE value_id = json_extract(tally.value, '$.value_id')
        AND statement = json_extract(tally.value, '$.statement')
    ))) FROM json_each(body, '$.by_value') tally
)) WHERE kind = 'digest';

-- Those copies may be of words that were forgotten or deleted, and the backup has them too. So may a flag in the log.
INSERT OR IGNORE INTO work (kind, subject) SELECT 'scrub', 0
WHERE EXISTS (SELECT 1 FROM days WHERE kind = 'digest') OR EXISTS (SELECT 1 FROM outputs WHERE text IS NULL);

-- == The judge

-- The score with no corrections, so that a reason can say when one decided.
ALTER TABLE scores ADD COLUMN untaught REAL;

-- A score points to one of its value's excepted subjects, and keeps none of its words.
ALTER TABLE scores RENAME COLUMN exception TO exception_words;
ALTER TABLE scores ADD COLUMN exception INTEGER;
UPDATE scores SET exception = (
    SELECT (
        SELECT count(DISTINCT earlier.value) FROM json_each(reading, '$.exceptions') earlier
        WHERE earlier.key < named.key AND earlier.value NOT LIKE '@%'
    )
    FROM stated_values v JOIN value_revisions r ON r.value_id = v.id AND r.revision = v.revision,
         json_each(reading, '$.exceptions') named
    WHERE v.id = scores.value_id AND named.value = exception_words ORDER BY named.key
) WHERE exception_words IS NOT NULL;
ALTER TABLE scores DROP COLUMN exception_words;

-- What each value is being judged as, in hashes. When that changes, posts are queued again.
CREATE TABLE judged_values (
    value_id INTEGER PRIMARY KEY,
    judged_as TEXT NOT NULL,
    -- Its revision and its lessons.
    taught TEXT NOT NULL,
    -- A list of its keys in `entailments`.
    questions TEXT NOT NULL
);

-- Posts that wait for their close reading under a value.
CREATE TABLE backlog (
    post_id INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    value_id INTEGER NOT NULL REFERENCES judged_values ON DELETE CASCADE,
    PRIMARY KEY (post_id, value_id)
) WITHOUT ROWID;

CREATE INDEX posts_by_home ON posts (at_home);

CREATE TRIGGER judge_new_post AFTER INSERT ON posts BEGIN
    INSERT INTO backlog SELECT new.id, value_id FROM judged_values;
END;

CREATE TRIGGER judge_changed_post AFTER UPDATE OF text_hash, marking ON posts
WHEN new.text_hash != old.text_hash OR (old.marking AND NOT new.marking) BEGIN
    INSERT INTO backlog SELECT new.id, value_id FROM judged_values WHERE true ON CONFLICT DO NOTHING;
    INSERT INTO work (kind, subject) SELECT 'score', value_id FROM judged_values WHERE true
    ON CONFLICT DO UPDATE SET ticket = ticket + 1;
END;

CREATE TRIGGER judge_unhidden_post AFTER DELETE ON hidden_posts
WHEN EXISTS (SELECT 1 FROM posts WHERE id = old.post_id) BEGIN
    INSERT INTO backlog SELECT old.post_id, value_id FROM judged_values WHERE true ON CONFLICT DO NOTHING;
    INSERT INTO work (kind, subject) SELECT 'score', value_id FROM judged_values WHERE true
    ON CONFLICT DO UPDATE SET ticket = ticket + 1;
END;

CREATE TRIGGER filters_follow_backlog AFTER DELETE ON work
WHEN old.kind = 'backlog' AND EXISTS (SELECT 1 FROM state WHERE key = 'filter_sync') BEGIN
    INSERT INTO work (kind, subject) VALUES ('filters', 0) ON CONFLICT DO UPDATE SET ticket = ticket + 1;
END;

INSERT INTO work (kind, subject)
SELECT 'score', id FROM stated_values WHERE removed_at IS NULL UNION SELECT 'score', 0 FROM corrections WHERE true
ON CONFLICT DO NOTHING;
