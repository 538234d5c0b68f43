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
