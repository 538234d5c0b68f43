"""Takes what was erased from the record out of its backups, each in the format that it has."""

import os
from contextlib import closing
from pathlib import Path

from guardian.store.database import connected, explained


def _erased(kind: str, row: str) -> str:
    return f"({row}) IN (SELECT id, mark FROM live.erased WHERE kind = '{kind}')"


_MEMORY, _WORDING = _erased("memory", "id, at"), _erased("wording", "value_id, revision || at")
_IS_HELD = "json_extract(value, '$.statement') IN (SELECT statement FROM main.value_revisions)"
# By the table that each needs, since not every format has them all.
_STEPS = {
    "memories": f"""
        UPDATE main.memories AS m SET (text, log_id) = (SELECT text, log_id FROM live.memories WHERE id = m.id)
        WHERE {_MEMORY} AND id IN (SELECT id FROM live.memories);
        DELETE FROM main.memories WHERE {_MEMORY} AND id NOT IN (SELECT id FROM live.memories);
        INSERT INTO main.memory_words (memory_words) VALUES ('rebuild')""",
    "outputs": f"""
        UPDATE main.outputs AS o SET (text, salt, details) =
        (SELECT text, salt, details FROM live.outputs WHERE id = o.id)
        WHERE {_erased("output", "id, chain_hash")};
        DELETE FROM main.proposals WHERE log_id IN (SELECT id FROM main.outputs WHERE text IS NULL)""",
    "corrections": f"UPDATE main.corrections SET because = NULL WHERE {_erased('explanation', 'id, at')}",
    "picture_phrases": f"""
        DELETE FROM main.picture_phrases
        WHERE value_id IN (SELECT value_id FROM main.value_revisions WHERE {_WORDING})""",
    "value_revisions": f"""
        DELETE FROM main.scores WHERE value_id IN (SELECT value_id FROM main.value_revisions WHERE {_WORDING});
        DELETE FROM main.value_revisions WHERE {_WORDING}""",
    "filter_names": """
        DELETE FROM main.filter_names WHERE value_id IN (SELECT id FROM live.erased WHERE kind = 'wording')
        AND value_id NOT IN (SELECT value_id FROM main.value_revisions)""",
    "commitments": f"DELETE FROM main.commitments WHERE {_erased('commitment', 'id, uid')}",
    "posts": f"DELETE FROM main.posts WHERE {_erased('post', 'id, status_id')}",
    "post_words": "INSERT INTO main.post_words (post_words) VALUES ('optimize')",
    # The digests of formats 1 and 2 hold copies, with no link to their source.
    "digest_posts": f"""
        UPDATE main.digest_posts SET verdict = json_set(verdict, '$.reasons', (
            SELECT json_group_array(json_set(
                value, '$.evidence', '', '$.statement', iif({_IS_HELD}, json_extract(value, '$.statement'), NULL)
            )) FROM json_each(verdict, '$.reasons')
        ));
        UPDATE main.days SET body = json_set(body, '$.by_value', (
            SELECT json_group_array(json(iif(
                {_IS_HELD} OR json_extract(value, '$.value_id') IS NULL, value, json_replace(value, '$.statement', '')
            ))) FROM json_each(body, '$.by_value')
        )) WHERE kind = 'digest'""",
}


def scrub_backup(backup: Path, record: Path) -> None:
    """It keeps its date, and its folder's, by which it expires."""
    dates = {path: path.stat() for path in (backup, backup.parent)}
    with explained(backup), closing(connected(backup)) as copy:
        copy.execute("ATTACH ? AS live", [str(record)])
        tables = {name for (name,) in copy.execute("SELECT name FROM main.sqlite_schema")}
        steps = ";".join(sql for table, sql in _STEPS.items() if table in tables)
        copy.executescript(f"BEGIN; {steps}; COMMIT; DETACH live; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
    for path, was in dates.items():
        os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns))
