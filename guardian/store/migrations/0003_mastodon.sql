-- Posts that the user's own mutes, blocks and filters hide. They are kept, so that undoing a mute brings them back.
CREATE TABLE hidden_posts (post_id INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE);

-- Whatever shows, counts, searches or judges posts reads this.
CREATE VIEW shown_posts AS SELECT * FROM posts WHERE id NOT IN hidden_posts;
