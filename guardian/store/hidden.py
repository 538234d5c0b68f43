"""Which posts and boosts the user's mutes hide. The only reader of posts that are hidden."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from pydantic import TypeAdapter

from connectors.mastodon.signin import Account
from connectors.post import Post
from guardian.store.database import IN_LIST, Database, as_list
from policies.mutes import Mutes

_POST, _MUTES = TypeAdapter(Post), TypeAdapter(Mutes)
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Held:
    """A stored post, hidden or not."""

    id: str
    post: Post
    at_home: bool
    by_itself: bool
    hidden: bool
    boosted_by: tuple[str, ...]
    hidden_boosters: tuple[str, ...]


class Hidden:
    def __init__(self, db: Database, account: Account) -> None:
        self._db, self._account = db, account
        self._key = f"mutes {account.key}"

    def mutes(self) -> Mutes:
        saved = self._db.state(self._key)
        return _parsed(saved) if saved else Mutes(self._account.id)

    def save_mutes(self, mutes: Mutes) -> None:
        self._db.set_state(self._key, _MUTES.dump_json(mutes).decode())

    def among(self, status_ids: Iterable[str]) -> list[Held]:
        return self._select(f"server = ? AND status_id {IN_LIST}", self._account.server, as_list(status_ids))

    def stored_among(self, status_ids: Iterable[str]) -> set[str]:
        found = f"SELECT status_id FROM posts WHERE server = ? AND status_id {IN_LIST}"
        return {row[0] for row in self._db.rows(found, self._account.server, as_list(status_ids))}

    def quoting(self, status_ids: Iterable[str]) -> list[Held]:
        test = f"+server = ? AND json_extract(post, '$.quote.status_id') {IN_LIST}"
        return self._select(test, self._account.server, as_list(status_ids))

    def all(self) -> Iterator[Held]:
        last = "0"
        while some := self._select(
            "+server = ? AND id > ? ORDER BY id LIMIT ?", self._account.server, last, _ROWS_AT_ONCE
        ):
            yield from some
            last = some[-1].id

    def save(self, held: Held) -> None:
        """If the post is still there."""
        hide = "INSERT OR IGNORE INTO hidden_posts SELECT id FROM posts WHERE id = ?"
        self._db.rows(hide if held.hidden else "DELETE FROM hidden_posts WHERE post_id = ?", held.id)
        self._db.rows("DELETE FROM hidden_boosts WHERE post_id = ?", held.id)
        self._db.rows(
            "INSERT INTO hidden_boosts SELECT posts.id, value FROM posts, json_each(?) WHERE posts.id = ?",
            *(as_list(held.hidden_boosters), held.id),
        )

    def _select(self, clauses: str, *params: object) -> list[Held]:
        rows = self._db.rows(
            f"""SELECT id, post, at_home, by_itself, id IN hidden_posts, boosted_by,
                    (SELECT json_group_array(acct) FROM hidden_boosts WHERE post_id = id)
                FROM posts WHERE {clauses}""",
            *params,
        )
        return [
            Held(
                *(str(post_id), _POST.validate_json(post), bool(at_home), bool(by_itself), bool(hidden)),
                boosted_by=tuple(json.loads(boosters)),
                hidden_boosters=tuple(sorted(json.loads(hidden_boosters))),
            )
            for post_id, post, at_home, by_itself, hidden, boosters, hidden_boosters in rows
        ]


@lru_cache(maxsize=2)
def _parsed(saved: str) -> Mutes:
    return _MUTES.validate_json(saved)
