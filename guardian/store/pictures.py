"""What was made of each post's pictures: a vector or a fault, and a score under each value."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np

from connectors.post import MAX_PICTURES, PictureFault, Post
from guardian.models.types import Floats
from guardian.store.database import IN_LIST, Database, as_list, stamp
from guardian.store.scores import StoredScore

_SCORE = "judged_as, match, correction_id, exception, untaught"


class Sight(NamedTuple):
    """One picture of a post, as a verdict needs it."""

    id: int
    url: str
    is_seen: bool
    fault: PictureFault | None
    scores: tuple[tuple[str, StoredScore], ...]
    """By value id."""


class Seen(NamedTuple):
    id: int
    post_id: str
    vector: Floats


class PictureRows:
    def __init__(self, db: Database) -> None:
        self._db = db

    def follow(self, post_id: str, post: Post) -> None:
        """Queues the pictures that the post has gained, and drops those that it has lost."""
        urls = [each.url for each in post.pictures]
        self._db.rows(f"DELETE FROM pictures WHERE post_id = ? AND NOT url {IN_LIST}", post_id, as_list(urls))
        if urls:
            self._db.rows(
                """INSERT INTO pictures (post_id, url, due, fault)
                   SELECT ?1, value, key < ?3, iif(key < ?3, NULL, 'too_many') FROM json_each(?2)
                   WHERE value NOT IN (SELECT url FROM pictures WHERE post_id = ?1)""",
                *(post_id, as_list(urls), MAX_PICTURES),
            )

    def due(self, since: datetime, limit: int) -> list[str]:
        """Addresses, in posts that are unread or were fetched `since`. First tries come first, and then the newest."""
        rows = self._db.rows(
            """SELECT url FROM pictures CROSS JOIN shown_posts ON shown_posts.id = post_id
               WHERE due AND (marking = 0 OR fetched_at >= ?) ORDER BY tries, at_home DESC, feed_at DESC LIMIT ?""",
            *(stamp(since), limit),
        )
        return list(dict.fromkeys(url for (url,) in rows))

    def seen_at(self, url: str) -> Seen | None:
        return next(iter(self._seen("url = ? LIMIT 1", url)), None)

    def seen_in(self, post_ids: Iterable[str]) -> list[Seen]:
        return self._seen(f"post_id {IN_LIST}", as_list(map(int, post_ids)))

    def unscored(self, value_id: str) -> list[Seen]:
        return self._seen("id NOT IN (SELECT picture_id FROM picture_scores WHERE value_id = ?)", int(value_id))

    def all_seen(self) -> list[Seen]:
        return self._seen("true")

    def note_seen(self, url: str, vector: Floats) -> list[str]:
        """Gives the posts that waited for it."""
        rows = self._db.rows(
            "UPDATE pictures SET vector = ?, due = 0, fault = NULL WHERE url = ? AND vector IS NULL RETURNING post_id",
            *(_packed(vector), url),
        )
        return [str(post_id) for (post_id,) in rows]

    def note_fault(self, url: str, fault: PictureFault) -> None:
        self._db.rows("UPDATE pictures SET fault = ?, due = 0, tries = tries + 1 WHERE url = ? AND due", fault, url)

    def put_off(self, origin: str) -> None:
        """All that wait at a host that is down, until the next sync. It costs them no try."""
        self._db.rows(
            "UPDATE pictures SET fault = 'unreachable', due = 0 WHERE due AND instr(url, ?) = 1", f"{origin}/"
        )

    def sights(self, post_ids: Iterable[str]) -> dict[str, tuple[Sight, ...]]:
        """By post id."""
        # As one row: SQLite lets go of Python's lock at every row, and waits for it behind any busy thread.
        packed = self._db.scalar(
            f"""SELECT json_group_array(json_array(post_id, id, url, vector IS NOT NULL, fault, json((
                    SELECT json_group_array(json_array(value_id, {_SCORE})) FROM picture_scores WHERE picture_id = id
                )))) FROM pictures WHERE post_id {IN_LIST}""",
            as_list(map(int, post_ids)),
        )
        found: dict[str, tuple[Sight, ...]] = defaultdict(tuple)
        for post_id, own_id, url, is_seen, fault, rows in json.loads(packed):
            scores = tuple((str(value_id), picture_score(*score)) for value_id, *score in rows)
            found[str(post_id)] += (Sight(own_id, url, bool(is_seen), fault, scores),)
        return found

    def judged_by(self) -> dict[str, str | None]:
        """For each value that the judge follows, the mark that its picture scores were saved with."""
        rows = self._db.rows("SELECT value_id, pictures_judged_by FROM judged_values")
        return {str(value_id): mark for value_id, mark in rows}

    def save_scores(self, value_id: str, mark: str, by_picture: Mapping[int, StoredScore]) -> None:
        """Of what is still there, if the value is still judged as they answer."""
        with self._db.transaction():
            self._db.rows("UPDATE judged_values SET pictures_judged_by = ? WHERE value_id = ?", mark, int(value_id))
            self._db.run_each(
                """INSERT OR REPLACE INTO picture_scores SELECT id, value_id, judged_as, ?, ?, ?, ?
                   FROM pictures, judged_values WHERE id = ? AND value_id = ? AND judged_as = ?""",
                [
                    (each.match, each.correction_id, each.exception, each.untaught, at, int(value_id), each.judged_as)
                    for at, each in by_picture.items()
                ],
            )

    def phrases(self, keys: Sequence[str]) -> dict[str, Floats]:
        rows = self._db.rows(f"SELECT key, vector FROM picture_phrases WHERE key {IN_LIST}", as_list(keys))
        return {key: _unpacked(vector) for key, vector in rows}

    def save_own_phrases(self, vectors: Mapping[str, Floats]) -> None:
        rows = [(key, _packed(vector)) for key, vector in vectors.items()]
        self._db.run_each("INSERT INTO picture_phrases VALUES (?, NULL, ?)", rows)

    def save_phrases(self, vectors: Mapping[str, Floats], value_id: str, judged_as: str) -> None:
        """Unless the value was removed or reworded meanwhile: a guess at its subject could be tried on them."""
        self._db.run_each(
            "INSERT INTO picture_phrases SELECT ?, value_id, ? FROM judged_values WHERE value_id = ? AND judged_as = ?",
            [(key, _packed(vector), int(value_id), judged_as) for key, vector in vectors.items()],
        )

    def _seen(self, test: str, *params: object) -> list[Seen]:
        rows = self._db.rows(f"SELECT id, post_id, vector FROM pictures WHERE vector IS NOT NULL AND {test}", *params)
        return [Seen(own_id, str(post_id), _unpacked(vector)) for own_id, post_id, vector in rows]


def picture_score(
    judged_as: str, match: float, correction_id: int | None, exception: int | None, untaught: float | None
) -> StoredScore:
    return StoredScore(judged_as, match, "picture", 0, correction_id, exception, untaught)


def _packed(vector: Floats) -> bytes:
    return vector.astype("<f2").tobytes()


def _unpacked(packed: bytes) -> Floats:
    return np.frombuffer(packed, "<f2").astype(np.float32)
