"""Stored posts: one row for a status, however often it was boosted."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, tzinfo
from functools import lru_cache
from typing import cast
from urllib.parse import urlsplit

from pydantic import TypeAdapter

from connectors.mastodon.signin import Account
from connectors.post import Entry, Post
from guardian.store.database import IN_LIST, Database, as_list, row_id, stamp
from guardian.store.pictures import PictureRows
from guardian.store.scores import LIKENESS, StoredScore
from policies.lettering import plain
from policies.verdicts import Protection, protection_of

_POST = TypeAdapter(Post)
_NEWEST_FIRST = "ORDER BY feed_at DESC, id DESC"
_COLUMNS = (
    *("id", "post", "server", "handle", "protection", "text_hash", "boosted_by", "by_itself", "marking"),
    *("feed_at", "fetched_at", "saved"),
)
_ROW = " || char(31) || ".join(f"coalesce({column}, '')" for column in _COLUMNS)
"""Control characters part the fields and the rows, as no field holds one."""
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words, so the index cannot find one.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def text_hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()


def handle_of(acct: str, server: str) -> str:
    """In lower case, and with a domain even on the user's own server."""
    return (acct if "@" in acct else f"{acct}@{urlsplit(server).hostname}").lower()


@dataclass(frozen=True)
class StoredPost:
    id: str
    post: Post
    server: str
    handle: str
    protection: Protection | None
    text_hash: str
    boosted_by: tuple[str, ...]
    by_itself: bool
    """It came into a timeline unboosted too."""
    is_read: bool
    feed_at: datetime
    fetched_at: datetime
    saved: bool

    def __hash__(self) -> int:
        """Quicker than hashing the whole post."""
        return hash(self.id)


class Posts:
    def __init__(self, db: Database) -> None:
        self._db, self._pictures = db, PictureRows(db)

    def save(
        self, entries: Sequence[Entry], account: Account, now: datetime, *, at_home: bool = True
    ) -> tuple[int, int]:
        """How many posts were new, and how many known ones now read differently. `now` is local, and gives the day."""
        added = edited = 0
        with self._db.transaction():
            for entry in reversed(entries):
                post, boosters = entry.post, [entry.boosted_by] if entry.boosted_by else []
                known = self._db.row(
                    "SELECT id, boosted_by FROM posts WHERE server = ? AND status_id = ?",
                    *(account.server, post.status_id),
                )
                if known is None:
                    added += 1
                    self._insert(entry, boosters, account, now, at_home=at_home)
                    continue
                edited += self.rewrite(str(known["id"]), post, [*json.loads(known["boosted_by"]), *boosters])
                came = entry.at is not None  # Otherwise it was only looked up.
                self._db.rows(
                    """UPDATE posts SET protection = coalesce(?, protection), by_itself = by_itself OR ?,
                                        at_home = at_home OR ?, checked_at = ? WHERE id = ?""",
                    *(
                        protection_of(post, account.id),
                        came and not boosters,
                        came and at_home,
                        stamp(now),
                        known["id"],
                    ),
                )
        return added, edited

    def rewrite(self, post_id: str, post: Post, boosted_by: Iterable[str]) -> bool:
        """Hidden or not. Posts that quote it follow. Whether it now reads differently."""
        with self._db.transaction():
            before = self._db.row("SELECT server, text_hash FROM posts WHERE id = ?", post_id)
            if before is None:
                return False
            hashed, *content = _content(_with_words(post, self.words_in(post_id) if post.pictures else {}))
            self._db.rows(
                "UPDATE posts SET (text_hash, post, words, boosted_by) = (?, ?, ?, ?) WHERE id = ?",
                *(hashed, *content, as_list(dict.fromkeys(boosted_by)), post_id),
            )
            self._pictures.follow(post_id, post)
            if before["text_hash"] == hashed:
                return False
            self._drop_text(before["text_hash"])
            self._requote(before["server"], post.status_id, replace(post, quote=None, picture_words=()))
            return True

    def words_in(self, post_id: str) -> dict[str, str]:
        """What was read in its pictures, by their addresses."""
        saved = self._db.scalar("SELECT json_extract(post, '$.picture_words') FROM posts WHERE id = ?", post_id)
        return dict(json.loads(saved or "[]"))

    def add_words(self, post_id: str, url: str, words: str, keep_scores_of: Iterable[str]) -> None:
        """Those read in one of its pictures. The post then waits to be judged, except under the values given."""
        with self._db.transaction():
            [(before, saved)] = self._db.rows("SELECT text_hash, post FROM posts WHERE id = ?", post_id)
            post = _POST.validate_json(saved)
            hashed, *content = _content(_with_words(post, dict(post.picture_words) | {url: words}))
            self._db.rows(
                "UPDATE posts SET (text_hash, post, words) = (?, ?, ?) WHERE id = ?", hashed, *content, post_id
            )
            columns = ", ".join(["value_id", *StoredScore._fields])
            self._db.rows(
                f"""INSERT OR IGNORE INTO scores (text_hash, {columns})
                    SELECT ?, {columns} FROM scores WHERE text_hash = ? AND +value_id {IN_LIST}""",
                *(hashed, before, as_list(map(int, [*keep_scores_of, LIKENESS]))),
            )
            self._drop_text(before)

    def delete(self, *post_ids: str) -> None:
        """From the posts that quote them too."""
        with self._db.transaction():
            for text, server, status_id in self._db.rows(
                f"DELETE FROM posts WHERE id {IN_LIST} RETURNING text_hash, server, status_id",
                as_list(map(row_id, post_ids)),
            ):
                self._drop_text(text)
                self._requote(server, status_id, None)

    def get(self, post_id: str) -> StoredPost | None:
        return next(iter(self.by_ids([post_id])), None)

    def by_ids(self, ids: Iterable[str]) -> list[StoredPost]:
        return self._select(f"WHERE id {IN_LIST} {_NEWEST_FIRST}", as_list(map(row_id, ids)))

    def by_status_ids(self, server: str, status_ids: Iterable[str]) -> list[StoredPost]:
        return self._select(f"WHERE server = ? AND status_id {IN_LIST}", server, as_list(status_ids))

    def by_handles(self, handles: Iterable[str], limit: int) -> list[StoredPost]:
        return self._select(f"WHERE handle {IN_LIST} {_NEWEST_FIRST} LIMIT ?", as_list(handles), limit)

    def newest(self, limit: int, below: tuple[datetime, int] | None = None) -> list[StoredPost]:
        if below is None:
            return self._select(f"{_NEWEST_FIRST} LIMIT ?", limit)
        return self._select(f"WHERE (feed_at, id) < (?, ?) {_NEWEST_FIRST} LIMIT ?", stamp(below[0]), below[1], limit)

    def of_day(self, day: date, zone: tzinfo) -> list[StoredPost]:
        self.give_days(zone)
        return self._select(f"WHERE day = ? {_NEWEST_FIRST}", day.isoformat())

    def give_days(self, zone: tzinfo) -> None:
        """To posts of an earlier format, and to those whose dates were mended."""
        fetches = json.loads(
            self._db.scalar("SELECT json_group_array(DISTINCT fetched_at) FROM posts WHERE day IS NULL")
        )
        if fetches:
            self._db.run_each(
                "UPDATE posts SET day = ? WHERE fetched_at = ? AND +day IS NULL",
                [(datetime.fromisoformat(each).astimezone(zone).date().isoformat(), each) for each in fetches],
            )

    def search(self, query: str, limit: int, below_id: int = 0) -> list[StoredPost]:
        """Posts that have every word, or a word that starts so. The latest to arrive come first."""
        self._update_words()
        words = [word for word in plain(query).split() if re.search(r"[^\W_]", word)]
        unspaced = [word for word in words if _UNSPACED.search(word)]
        indexed = " ".join('"{}"*'.format(word.replace('"', " ")) for word in words if word not in unspaced)
        tests = [("instr(words, ?)", word) for word in unspaced]
        tests += [("id IN (SELECT rowid FROM post_words(?))", indexed)] if indexed else []
        where = " AND ".join(test for test, _ in tests) or "0"
        where += f" AND id < {below_id:d}" if below_id else ""
        return self._select(f"WHERE {where} ORDER BY id DESC LIMIT ?", *(each for _, each in tests), limit)

    def last_fetched_before(self, moment: datetime) -> datetime | None:
        found = self._db.scalar("SELECT max(fetched_at) FROM posts WHERE fetched_at < ?", stamp(moment))
        return datetime.fromisoformat(found) if found else None

    def counts_by_author(self, handles: Iterable[str], start: datetime, end: datetime) -> dict[str, int]:
        packed = self._db.scalar(
            f"""SELECT json_group_object(handle, posts) FROM (SELECT handle, count(*) AS posts FROM shown_posts
                WHERE handle {IN_LIST} AND fetched_at BETWEEN ? AND ? GROUP BY handle)""",
            *(as_list(handles), stamp(start), stamp(end)),
        )
        return dict(json.loads(packed))

    def last_id(self) -> int:
        return int(self._db.scalar("SELECT coalesce(max(id), 0) FROM posts"))

    def _insert(self, entry: Entry, boosters: list[str], account: Account, now: datetime, *, at_home: bool) -> None:
        post = entry.post
        post_id = self._db.scalar(
            """INSERT INTO posts (server, status_id, handle, protection, text_hash, post, words, boosted_by, by_itself,
                                  at_home, feed_at, fetched_at, checked_at, day)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
            *(account.server, post.status_id, handle_of(post.author, account.server), protection_of(post, account.id)),
            *(*_content(post), as_list(boosters), not boosters, at_home),
            # A date in the future would pin the post to the top.
            *(stamp(min(entry.at or now, now)), stamp(now), stamp(now), now.date().isoformat()),
        )
        if post.pictures:
            self._pictures.follow(str(post_id), post)

    def _drop_text(self, hashed: str) -> None:
        self._db.rows("DELETE FROM scores WHERE text_hash = ?1 AND ?1 NOT IN (SELECT text_hash FROM posts)", hashed)

    def _requote(self, server: str, status_id: str, quoted: Post | None) -> None:
        for post_id, saved, boosted_by in self._db.rows(
            "SELECT id, post, boosted_by FROM posts WHERE json_extract(post, '$.quote.status_id') = ? AND +server = ?",
            *(status_id, server),
        ):
            post = replace(_POST.validate_json(saved), quote=quoted, quote_withheld=quoted is None)
            self.rewrite(str(post_id), post, json.loads(boosted_by))

    def _update_words(self) -> None:
        """Once, for the posts of an earlier format."""
        if self._db.state("words_outdated"):
            with self._db.transaction():
                rows = self._db.rows("SELECT words, id FROM posts WHERE words GLOB '*[^\n-~]*'")
                self._db.run_each("UPDATE posts SET words = ? WHERE id = ?", [(plain(old), at) for old, at in rows])
                self._db.set_state("words_outdated", None)

    def _select(self, clauses: str, *params: object) -> list[StoredPost]:
        rows = f"SELECT {', '.join(_COLUMNS)} FROM shown_posts {clauses}"
        # As one row: SQLite lets go of Python's lock at every row, and waits for it behind any busy thread.
        packed = self._db.scalar(f"SELECT group_concat({_ROW}, char(30)) FROM ({rows})", *params)
        return list(map(_stored, packed.split("\x1e"))) if packed else []


def _content(post: Post) -> tuple[str, str, str]:
    """Its text's hash, its JSON, and what search reads."""
    saved = _POST.dump_json(post, exclude_defaults=True).decode()
    judged = "\x1d".join([post.text, *(words for _, words in post.picture_words)])
    return text_hash(judged), saved, plain(f"{post.author} {post.author_name}\n{post.text_with_pictures}")


def _with_words(post: Post, by_url: Mapping[str, str]) -> Post:
    """Those of the pictures that it has now, in their order."""
    words = tuple((each.url, by_url[each.url]) for each in post.pictures if each.url in by_url)
    return post if words == post.picture_words else replace(post, picture_words=words)


@lru_cache(maxsize=8192)
def _stored(row: str) -> StoredPost:
    post_id, post, server, handle, protection, hashed, *rest = row.split("\x1f")
    boosted_by, by_itself, marking, feed_at, fetched, saved = rest
    return StoredPost(
        *(post_id, _POST.validate_json(post), server, handle, cast(Protection | None, protection or None), hashed),
        boosted_by=tuple(json.loads(boosted_by)),
        by_itself=by_itself == "1",
        is_read=marking != "0",
        feed_at=datetime.fromisoformat(feed_at),
        fetched_at=datetime.fromisoformat(fetched),
        saved=saved == "1",
    )
