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
