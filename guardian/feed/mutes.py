"""Reads the user's mutes, blocks, domain blocks and hiding filters from their server."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypeVar

from connectors.mastodon.filters import Filter, MastodonFilters, NoFiltersError, mark_in
from connectors.mastodon.http import Api, RefusedError
from connectors.mastodon.people import MOST_PAGES, blocked_domains, shut_out
from guardian.feed.intake import Intake
from guardian.store.database import Database
from policies.mutes import HidingFilter

_WHOLE_LISTS_EVERY = timedelta(hours=1)
_LATEST_PAGES = 2
_T = TypeVar("_T")


def follow_mutes(api: Api, intake: Intake, db: Database, now: datetime) -> None:
    """Paging has a limit that the user's apps share, so of a long list most syncs read only the latest entries.

    What was read before a fault still takes effect.
    """
    mutes, read_at = intake.held.mutes(), db.moment("mutes_read_at")
    pages = _LATEST_PAGES if read_at and abs(now - read_at) < _WHOLE_LISTS_EVERY else MOST_PAGES
    try:
        mutes = replace(mutes, muted=_updated(mutes.muted, *shut_out(api, "mutes", pages)))
        mutes = replace(mutes, blocked=_updated(mutes.blocked, *shut_out(api, "blocks", pages)))
        mutes = replace(mutes, domains=_updated(mutes.domains, *blocked_domains(api, pages)))
        with suppress(NoFiltersError, RefusedError):
            filters = [_hiding(each) for each in MastodonFilters(api).all() if _hides(each, now)]
            mutes = replace(mutes, filters=frozenset(filters))
    finally:
        intake.follow(mutes)
    if pages == MOST_PAGES:
        db.set_moment("mutes_read_at", now)


def _updated(known: frozenset[_T], read: Iterable[_T], whole: bool) -> frozenset[_T]:
    """Only a whole list shows that something has left it."""
    return frozenset(read) if whole else known.union(read)


def _hides(found: Filter, now: datetime) -> bool:
    in_force = found.expires_at is None or found.expires_at > now
    applies = not {"home", "public"}.isdisjoint(found.context)
    return found.filter_action == "hide" and in_force and applies and not mark_in(found.title)


def _hiding(found: Filter) -> HidingFilter:
    keywords = [each for each in found.keywords if each.keyword.strip()]
    return HidingFilter(
        found.title.strip(),
        at_home="home" in found.context,
        words=tuple(sorted(each.keyword for each in keywords if each.whole_word)),
        parts_of_words=tuple(sorted(each.keyword for each in keywords if not each.whole_word)),
        status_ids=tuple(sorted(each.status_id for each in found.statuses)),
    )
