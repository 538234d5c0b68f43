-- What was made of each picture of a post. The picture is not kept, and the words read from it lie in the post.
CREATE TABLE pictures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    post_id INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    url TEXT NOT NULL,
    -- It waits to be fetched, for the first time or again.
    due INTEGER NOT NULL DEFAULT 1,
    tries INTEGER NOT NULL DEFAULT 0,
    fault TEXT,
    -- Little-endian 16-bit floats. NULL until it has been seen.
    vector BLOB,
    UNIQUE (post_id, url)
);
CREATE INDEX pictures_by_url ON pictures (url);
CREATE INDEX pictures_due ON pictures (post_id) WHERE due;
CREATE INDEX pictures_failed ON pictures (tries) WHERE fault IS NOT NULL;

CREATE TABLE picture_scores (
    picture_id INTEGER NOT NULL REFERENCES pictures ON DELETE CASCADE,
    value_id INTEGER NOT NULL REFERENCES judged_values ON DELETE CASCADE,
    judged_as TEXT NOT NULL,
    match REAL NOT NULL,
    correction_id INTEGER,
    exception INTEGER,
    untaught REAL,
    PRIMARY KEY (picture_id, value_id)
) WITHOUT ROWID;
CREATE INDEX picture_scores_by_value ON picture_scores (value_id);

-- A hash of the reading and the lessons by which a value's picture scores were made.
ALTER TABLE judged_values ADD COLUMN pictures_judged_by TEXT;

-- Phrases in the picture embedder's space, by a hash, so that its large text half is seldom loaded.
CREATE TABLE picture_phrases (
    key TEXT NOT NULL,
    -- NULL for Guardian's own phrases.
    value_id INTEGER REFERENCES judged_values ON DELETE CASCADE,
    vector BLOB NOT NULL
);

CREATE TRIGGER pictures_follow_rewording AFTER UPDATE OF judged_as ON judged_values
WHEN old.judged_as != new.judged_as BEGIN
    DELETE FROM picture_phrases WHERE value_id = new.value_id;
    DELETE FROM picture_scores WHERE value_id = new.value_id;
END;

CREATE TRIGGER picture_added AFTER INSERT ON pictures BEGIN
    INSERT INTO work (kind, subject) VALUES ('pictures', 0) ON CONFLICT DO UPDATE SET ticket = ticket + 1;
END;

CREATE TRIGGER pictures_follow_judge AFTER DELETE ON work
WHEN old.kind = 'score' AND EXISTS (SELECT 1 FROM pictures) BEGIN
    INSERT INTO work (kind, subject) VALUES ('pictures', 0) ON CONFLICT DO UPDATE SET ticket = ticket + 1;
END;

-- A fault that may pass gets three tries, a sync apart.
CREATE TRIGGER pictures_follow_sync AFTER INSERT ON state
WHEN new.key = 'synced_at' AND EXISTS (SELECT 1 FROM pictures) BEGIN
    UPDATE pictures SET due = 1 WHERE tries < 3 AND fault IN ('unreachable', 'refused', 'elsewhere');
    INSERT INTO work (kind, subject) VALUES ('pictures', 0) ON CONFLICT DO UPDATE SET ticket = ticket + 1;
END;

-- Words that were read from a picture add to a post, and erase nothing.
DROP TRIGGER post_edited;
CREATE TRIGGER post_edited AFTER UPDATE OF text_hash ON posts WHEN old.text_hash != new.text_hash
AND json_remove(old.post, '$.picture_words') != json_remove(new.post, '$.picture_words') BEGIN
    INSERT INTO erased VALUES ('post', old.id, old.status_id);
END;

INSERT OR IGNORE INTO pictures (post_id, url)
SELECT posts.id, coalesce(
    json_extract(part.value, '$.preview_url'),
    json_extract(part.value, '$.image'),
    iif(json_extract(part.value, '$.kind') = 'image', json_extract(part.value, '$.url'), NULL)
) FROM posts, json_tree(post) AS part WHERE part.type = 'object';
