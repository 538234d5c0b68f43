"""Raised posts, as a list that the server doesn't have. The record says which, and the server gives them afresh."""

import asyncio
from urllib.parse import quote

from starlette.responses import Response

from connectors.mastodon.timeline import LOOKUP_SIZE
from guardian.app import Guardian
from guardian.gateway.call import Call, NoPageError, own_reply
from guardian.gateway.paging import CALLS_TO_FILL, PageRequest, RawStatus, StatusPage
from guardian.gateway.timelines import statuses_in, with_links
from guardian.gateway.upstream import json_of

LIST_ID = "999999999"
LIST = {"id": LIST_ID, "title": "Raised by Guardian (AI)", "replies_policy": "list", "exclusive": False}
READ_ONLY = "Guardian fills this list from your values, so it cannot be changed here. Change your values instead."
_POSTS_LOOKED_AT = 2000


async def among_lists(call: Call) -> Response:
    answer = await call.fetch()
    return call.reply(answer, [*json_of(answer, list), LIST] if answer.is_success else None)


async def timeline(call: Call, app: Guardian) -> Response:
    asked = PageRequest.by(call.connection.query_params)
    ids = asked.walked(await asyncio.to_thread(_raised_ids, app, call.upstream.account.server, asked))
    found: list[RawStatus] = []
    for _ in range(CALLS_TO_FILL):
        if wanted := min(asked.limit - len(found) if found else LOOKUP_SIZE, LOOKUP_SIZE, len(ids)):
            found = [*found, *await _look_up(call, ids[:wanted])][: asked.limit]
            ids = ids[wanted:]
    statuses = asked.walked(found)
    page = StatusPage(statuses, str(statuses[0]["id"]), str(statuses[-1]["id"])) if statuses else StatusPage([])
    return with_links(call, own_reply(statuses), page)


def _raised_ids(app: Guardian, server: str, asked: PageRequest) -> list[str]:
    """Between the cursors, highest first."""
    below, above = asked.cursors.get("max_id"), asked.cursors.get("min_id") or asked.cursors.get("since_id", "")
    in_range = [
        each
        for each in app.store.posts.newest(_POSTS_LOOKED_AT)
        if each.server == server
        and _place(above) < _place(each.post.status_id)
        and (below is None or _place(each.post.status_id) < _place(below))
    ]
    raised = [each.post.status_id for each in app.verdicts.of(in_range) if each.verdict.action == "raise"]
    return sorted(raised, key=_place, reverse=True)


def _place(status_id: str) -> tuple[int, str]:
    """The order in which Mastodon tells apps to put ids."""
    return len(status_id), status_id


async def _look_up(call: Call, ids: list[str]) -> list[RawStatus]:
    """Those that are still there, in the same order."""
    token = [pair for pair in call.connection.query_params.multi_items() if pair[0] == "access_token"]
    answer = await call.fetch([*token, *(("id[]", each) for each in ids)], "/api/v1/statuses")
    # Mastodon has this call from 4.3, and Pleroma names its parameter otherwise.
    statuses = [] if answer.status_code in (400, 404, 405, 422) else statuses_in(answer)
    if not statuses:
        answers = [await call.fetch(token, f"/api/v1/statuses/{quote(each, safe='')}") for each in ids]
        if failed := [each for each in answers if each.status_code not in (200, 403, 404, 410)]:
            raise NoPageError(failed[0])
        statuses = [json_of(each, dict) for each in answers if each.is_success]
    by_id = {str(each.get("id")): each for each in statuses}
    return [by_id[each] for each in ids if each in by_id]
