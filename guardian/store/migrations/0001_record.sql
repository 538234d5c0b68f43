-- Times are ISO 8601 in UTC, to the microsecond, so they sort as text. Ids are never used twice.

CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Background work. `ticket` rises when a task is asked for again, so one that is running is not struck off.
CREATE TABLE work (
    kind TEXT NOT NULL,
    subject INTEGER NOT NULL,
    ticket INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (kind, subject)
);

CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    title TEXT NOT NULL,
    -- The walk down this timeline that is under way or comes next, and how far it has got.
    walk INTEGER NOT NULL DEFAULT 1,
    resume_before TEXT,
    overlap INTEGER NOT NULL DEFAULT 0,
    walked_at TEXT,
    UNIQUE (kind, key)
);

CREATE TABLE entries (
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    entry_id TEXT NOT NULL,
    walk INTEGER NOT NULL,
    PRIMARY KEY (source_id, entry_id)
) WITHOUT ROWID;
CREATE INDEX entries_by_walk ON entries (source_id, walk);

CREATE TABLE gaps (source TEXT NOT NULL, after TEXT NOT NULL, before TEXT NOT NULL, found_at TEXT NOT NULL);

CREATE TABLE posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server TEXT NOT NULL,
    status_id TEXT NOT NULL,
    handle TEXT NOT NULL,
    protection TEXT,
    text_hash TEXT NOT NULL,
    post TEXT NOT NULL,
    boosted_by TEXT NOT NULL DEFAULT '[]',
    feed_at TEXT NOT NULL,
    fetched_at TEXT NOT NULL,
    checked_at TEXT NOT NULL,
    UNIQUE (server, status_id)
);
CREATE INDEX posts_in_feed_order ON posts (feed_at, id);
CREATE INDEX posts_by_fetch ON posts (fetched_at);
CREATE INDEX posts_by_text ON posts (text_hash);
CREATE INDEX posts_by_author ON posts (handle, fetched_at);

CREATE TABLE stated_values (id INTEGER PRIMARY KEY AUTOINCREMENT, revision INTEGER NOT NULL, removed_at TEXT);

CREATE TABLE value_revisions (
    value_id INTEGER NOT NULL REFERENCES stated_values,
    revision INTEGER NOT NULL,
    statement TEXT NOT NULL,
    reading TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (value_id, revision)
);

-- Scores are stored and verdicts are computed. `judged_as` stands for the reading that a score answers.
CREATE TABLE scores (
    text_hash TEXT NOT NULL,
    -- 0 for likeness to a post that was corrected under no value.
    value_id INTEGER NOT NULL,
    judged_as TEXT NOT NULL,
    match REAL NOT NULL,
    stage TEXT NOT NULL,
    passage INTEGER NOT NULL,
    correction_id INTEGER,
    exception TEXT,
    PRIMARY KEY (text_hash, value_id)
) WITHOUT ROWID;
CREATE INDEX scores_by_value ON scores (value_id);

CREATE TABLE entailments (
    question TEXT NOT NULL,
    passage_hash TEXT NOT NULL,
    logit REAL NOT NULL,
    PRIMARY KEY (question, passage_hash)
) WITHOUT ROWID;

CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    post_id INTEGER REFERENCES posts ON DELETE SET NULL,
    action TEXT NOT NULL,
    value_id INTEGER REFERENCES stated_values,
    because TEXT,
    at TEXT NOT NULL,
    -- For each value that it teaches, whether the post matches.
    lessons TEXT NOT NULL
);
CREATE INDEX corrections_by_post ON corrections (post_id);

CREATE TABLE outputs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    purpose TEXT NOT NULL,
    model TEXT NOT NULL,
    details TEXT NOT NULL,
    -- Forgetting blanks these two. The chain covers `text_hash`, so it stays whole.
    text TEXT,
    salt TEXT,
    text_hash TEXT NOT NULL,
    chain_hash TEXT NOT NULL
);

CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    at TEXT NOT NULL,
    speaker TEXT,
    conversation TEXT,
    ref TEXT,
    importance INTEGER NOT NULL CHECK (importance BETWEEN 1 AND 10),
    recalled_at TEXT NOT NULL,
    log_id INTEGER REFERENCES outputs
);
CREATE INDEX memories_by_time ON memories (at);
CREATE INDEX memories_by_kind ON memories (kind, at);
CREATE INDEX memories_by_conversation ON memories (conversation, id);

CREATE VIRTUAL TABLE memory_words USING fts5 (
    text, speaker, content = memories, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);

CREATE TRIGGER memory_added AFTER INSERT ON memories BEGIN
    INSERT INTO memory_words (rowid, text, speaker) VALUES (new.id, new.text, new.speaker);
    INSERT INTO work (kind, subject) VALUES ('index', new.id);
END;

CREATE TRIGGER memory_forgotten AFTER DELETE ON memories BEGIN
    INSERT INTO memory_words (memory_words, rowid, text, speaker) VALUES ('delete', old.id, old.text, old.speaker);
    DELETE FROM work WHERE kind = 'index' AND subject = old.id;
END;

-- Links each output and memory to its inputs, as in 'output:7' to 'memory:3'.
CREATE TABLE derived_from (child TEXT NOT NULL, parent TEXT NOT NULL, PRIMARY KEY (child, parent)) WITHOUT ROWID;
CREATE INDEX derived_by_parent ON derived_from (parent);

-- A day has one plan and one digest. `by_schedule` says that the clock has done its work for that day.
CREATE TABLE days (
    kind TEXT NOT NULL,
    day TEXT NOT NULL,
    made_at TEXT NOT NULL,
    by_schedule INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (kind, day)
);

-- The posts in a day's digest, with the verdicts that they had then.
CREATE TABLE digest_posts (
    day TEXT NOT NULL,
    post_id INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    verdict TEXT NOT NULL,
    UNIQUE (post_id, day)
);
CREATE INDEX digest_posts_by_day ON digest_posts (day);

-- Posts that Guardian has asked about. A correction of the post is the answer.
CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    day TEXT NOT NULL,
    post_id INTEGER UNIQUE REFERENCES posts ON DELETE SET NULL,
    value_id INTEGER NOT NULL REFERENCES stated_values,
    dismissed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX questions_by_day ON questions (day);

-- A new value, or a sharper `value_id`, that waits for the user's yes.
CREATE TABLE proposals (
    correction_id INTEGER PRIMARY KEY REFERENCES corrections ON DELETE CASCADE,
    value_id INTEGER REFERENCES stated_values,
    revision INTEGER,
    reading TEXT NOT NULL,
    log_id INTEGER NOT NULL REFERENCES outputs
);
