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
