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
