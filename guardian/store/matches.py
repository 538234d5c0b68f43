"""Reads scores for verdicts. Most say "no match", and a day's feed has thousands, so those come back in bulk."""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from guardian.store.database import IN_LIST, Database, as_list
from guardian.store.scores import LIKENESS, StoredScore
from policies.verdicts import DOUBT


def matches_of_texts(db: Database, text_hashes: Iterable[str]) -> dict[str, dict[str, StoredScore]]:
    """As `Scores.of_texts`, but a score too low to act on, with no correction or exception, reads as 0."""
    packed = db.scalar(
        f"""SELECT json_group_array(json_array(text_hash, answered, high || '')) FROM (
                SELECT text_hash, group_concat(value_id || ' ' || judged_as) AS answered,
                       json_group_array(json_array(value_id, {", ".join(StoredScore._fields)}))
                           FILTER (WHERE match >= ? OR value_id = ? OR correction_id OR exception IS NOT NULL) AS high
                FROM scores WHERE text_hash {IN_LIST} GROUP BY text_hash)""",
        *(DOUBT, int(LIKENESS), as_list(text_hashes)),
    )
    found: dict[str, dict[str, StoredScore]] = defaultdict(dict)
    for text, answered, high in json.loads(packed):
        found[text] = dict(_read(answered, high))
    return found


@lru_cache(maxsize=8192)
def _read(answered: str, high: str) -> dict[str, StoredScore]:
    pairs = (each.split(" ") for each in answered.split(","))
    zeros = {value_id: _zero(judged_as) for value_id, judged_as in pairs}
    return zeros | {str(value_id): StoredScore(*score) for value_id, *score in json.loads(high)}


@lru_cache(maxsize=256)
def _zero(judged_as: str) -> StoredScore:
    return StoredScore(judged_as, 0.0, "embedding", 0, None, None)
