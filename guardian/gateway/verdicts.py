"""Gives statuses their verdicts, in the form that apps know: as the results of a filter."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from connectors.errors import GuardianError
from connectors.mastodon.filters import mark_in
from connectors.mastodon.signin import Account
from connectors.mastodon.statuses import read_entry
from connectors.post import Post
from guardian.app import Guardian
from guardian.feed.intake import Intake
from guardian.gateway.paging import RawStatus
from guardian.gateway.upstream import nested
from policies.ranking import FeedPost
from policies.verdicts import Reason
from policies.wording import STAGES

_LOOK_AGAIN_SECONDS = 0.05
_RECORD_BUSY_SECONDS = 5
_LONGEST_REASON = 120
_UNSETTLED = {"strict": ", not judged yet", "unseen_picture": ", a picture was not looked at"}
_FIRST_FILTER_ID = 900_000_000  # Some apps read an id as a 32-bit number.


class StatusJudge:
    """For one request or event, which waits for the judge only once."""

    def __init__(self, app: Guardian, account: Account) -> None:
        self._app, self._account = app, account
        wait = app.settings.gateway.wait_seconds
        self._deadline, self._new_since = time.monotonic() + wait, app.clock.now() - timedelta(seconds=wait)
        self._intake, self._brought_news = Intake(app.store, account), False
        self._hidden: set[str] = set()

    async def mark(self, statuses: Sequence[RawStatus]) -> set[str]:
        """Marks the folded ones in place, and gives the ids of those that may be left out, hidden ones too."""
        judged: dict[str, FeedPost] = {}
        with suppress(GuardianError, TimeoutError):  # Trouble with the record must not cost the user their timeline.
            judged = await self._judged(statuses)
        folded = set()
        for status in statuses:
            known = judged.get(_shown_id(status))
            if known and known.post.picture_words and known.protection != "own":
                _describe_pictures(_shown(status), known.post)
            if _shown_id(status) in self._hidden:
                folded.add(str(status["id"]))
            elif known and known.verdict.action == "fold":
                if not any(each.at_home and each.action == "warn" for each in known.post.filtered):
                    _add_result(status, known.verdict.reasons[0])
                if not known.verdict.waits_folded:  # Left out, it would never reach the app.
                    folded.add(str(status["id"]))
            elif known and known.verdict.covers_pictures:
                unseen = next(each for each in known.verdict.reasons if each.decided_by == "unseen_picture")
                _add_result(status, unseen, "blur")
                _shown(status)["sensitive"] = True  # Few apps know that action.
        return folded

    async def _judged(self, statuses: Sequence[RawStatus]) -> dict[str, FeedPost]:
        while True:
            judged, soon = await asyncio.wait_for(asyncio.to_thread(self._look, statuses), _RECORD_BUSY_SECONDS)
            if not soon or time.monotonic() >= self._deadline:
                return {each.post.status_id: each for each in judged}
            await asyncio.sleep(_LOOK_AGAIN_SECONDS)

    def _look(self, statuses: Sequence[RawStatus]) -> tuple[list[FeedPost], bool]:
        """The verdicts so far, and whether better ones are on their way."""
        app, store, ids = self._app, self._app.store, list(map(_shown_id, statuses))
        stored = store.posts.by_status_ids(self._account.server, ids)
        known = {each.post.status_id: each.post for each in stored}
        read = [read_entry(each) for each in statuses if _may_differ(each, known.get(_shown_id(each)))]
        if news := [entry for entry in read if entry and self._differs(entry.post, known.get(entry.post.status_id))]:
            self._brought_news |= any(self._intake.save(news, app.clock.now(), at_home=True))
            stored = store.posts.by_status_ids(self._account.server, ids)
            self._hidden = {each.post.status_id for each in news} - {each.post.status_id for each in stored}
        scoring, refining = bool(store.work.waiting("score", 1)), bool(store.work.waiting("refine", 1))
        judged = app.verdicts.of(stored)
        # Only a close reading finds the first post on a subject, so new posts wait for that too.
        new = self._brought_news or any(each.fetched_at > self._new_since for each in stored)
        may_be_seen = new and any(each.post.pictures for each in stored) and app.looker and app.values.all()
        looking = bool(may_be_seen and store.work.waiting("pictures", 1))
        soon = (scoring and any(map(_waits, judged))) or (new and (scoring or refining)) or looking
        return judged, soon and not app.worker.problems

    def _differs(self, post: Post, known: Post | None) -> bool:
        shown = self._intake.held.mutes().screened(post, at_home=True)
        return known is None or _judged_by(shown) != _judged_by(known)


def _shown(status: RawStatus) -> RawStatus:
    return nested(status, "reblog") or status


def _shown_id(status: RawStatus) -> str:
    return str(_shown(status).get("id"))


def _may_differ(status: RawStatus, known: Post | None) -> bool:
    """Reading every status in full would be most of what a page costs."""
    shown = _shown(status)
    if known is None or known.server_filters or shown.get("edited_at") or _users_filters(status):
        return True
    return bool((shown.get("card") and not known.card) or shown.get("quote"))  # These come or change later.


def _users_filters(status: RawStatus) -> list[RawStatus]:
    results = _results_of(status) + _results_of(_shown(status))
    filters = [nested(each, "filter") for each in results if isinstance(each, dict)]
    return [each for each in filters if not mark_in(str(each.get("title")))]


def _results_of(status: RawStatus) -> list[object]:
    return results if isinstance(results := status.get("filtered"), list) else []


def _judged_by(post: Post) -> tuple[object, ...]:
    return post.text, [each.url for each in post.pictures], post.filtered, post.server_filters


def _waits(judged: FeedPost) -> bool:
    return judged.verdict.action == "unjudged" or judged.verdict.waits_folded


def _describe_pictures(shown: RawStatus, post: Post) -> None:
    """Where the author gave no alt text."""
    words, attached = dict(post.picture_words), shown.get("media_attachments")
    for each in attached if isinstance(attached, list) else ():
        if isinstance(each, dict) and not each.get("description"):
            read = words.get(str(each.get("preview_url") or each.get("url")))
            each.update({"description": f"Words in the picture, read by Guardian (AI): {read}"} if read else {})


def _add_result(status: RawStatus, reason: Reason, action: str = "warn") -> None:
    """First, and on both layers of a boost, because some apps read only one result or one layer."""
    because = f"“{reason.statement[:_LONGEST_REASON]}”" if reason.statement else STAGES[reason.decided_by]
    result = {
        "filter": {
            "id": str(_FIRST_FILTER_ID + int(reason.value_id or 0)),
            "title": f"Guardian (AI): {because}" + _UNSETTLED.get(reason.decided_by, ""),
            "context": ["home"],
            "expires_at": None,
            "filter_action": action,
        },
        "keyword_matches": None,
        "status_matches": [_shown_id(status)],
    }
    for layer in filter(None, [status, nested(status, "reblog")]):
        layer["filtered"] = [result, *_results_of(layer)]
