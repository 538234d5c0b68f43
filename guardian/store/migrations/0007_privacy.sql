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
