"""Fills a page from a timeline that has posts left out, so that an app neither skips a post nor loops."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from connectors.mastodon.timeline import PAGE_SIZE

RawStatus = dict[str, Any]
CURSORS = ("max_id", "min_id", "since_id")
CALLS_TO_FILL = 4
CALLS_TO_FIND_ONE = 20
"""All 800 entries of a Mastodon timeline."""
_DEFAULT_LIMIT = 20
_SPARE = 4


@dataclass(frozen=True)
class PageRequest:
    limit: int
    cursors: dict[str, str]

    @classmethod
    def by(cls, query: Mapping[str, str]) -> "PageRequest":
        typed = query.get("limit", "")
        limit = int(typed[:9]) if typed.isascii() and typed.isdigit() else 0
        return cls(min(limit or _DEFAULT_LIMIT, PAGE_SIZE), {name: query[name] for name in CURSORS if query.get(name)})

    @property
    def upward(self) -> bool:
        """`min_id` asks for the page just above it. Anything else starts from the top."""
        return "min_id" in self.cursors

    def walked(self, statuses: list[Any]) -> list[Any]:
        """From newest first to the order of the walk, and back."""
        return statuses[::-1] if self.upward else statuses


@dataclass(frozen=True)
class Scanned:
    """One of the server's pages, newest first."""

    statuses: list[RawStatus]
    left_out: set[str]
    ask_no_more: bool = False


@dataclass(frozen=True)
class StatusPage:
    statuses: list[RawStatus]
    newest: str = ""
    oldest: str = ""
    """The ends of what was scanned for it, where the pages beside it start."""


async def fill(asked: PageRequest, scan: Callable[[dict[str, str]], Awaitable[Scanned]]) -> StatusPage:
    """Apps take an empty page for the end. So if the search for a kept post is given up, one folded post stands in."""
    cursors, moving = dict(asked.cursors), "min_id" if asked.upward else "max_id"
    seen: dict[str, RawStatus] = {}
    kept: list[RawStatus] = []
    for calls in range(1, CALLS_TO_FIND_ONE + 1):
        # The server's limit counts calls, so ask for some to spare.
        size = min(2 * (asked.limit - len(kept)) + _SPARE, PAGE_SIZE) if kept else PAGE_SIZE
        page = await scan(cursors | {"limit": str(size)})
        fresh = {str(each["id"]): each for each in asked.walked(page.statuses) if str(each["id"]) not in seen}
        seen |= fresh
        kept += [status for status_id, status in fresh.items() if status_id not in page.left_out]
        # The server's own page can be short, so an app copes with one.
        enough = len(kept) >= asked.limit or len(page.statuses) < min(asked.limit, size) or calls >= CALLS_TO_FILL
        if not fresh or page.ask_no_more or (kept and enough):
            break
        cursors = cursors | {moving: next(reversed(fresh))}
    if not (kept or fresh):
        return StatusPage([])
    ids = list(seen)
    end = str(kept[asked.limit - 1]["id"]) if len(kept) > asked.limit else ids[-1]
    return StatusPage(asked.walked(kept[: asked.limit] or [seen[end]]), *asked.walked([ids[0], end]))
