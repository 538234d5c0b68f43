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
