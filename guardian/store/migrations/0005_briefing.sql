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
