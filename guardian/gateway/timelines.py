"""The home and list timelines, with verdicts."""

from contextlib import suppress

import httpx
from starlette.responses import Response

from connectors.errors import UnavailableError
from guardian.app import Guardian
from guardian.gateway.call import Call, NoPageError
from guardian.gateway.paging import CURSORS, PageRequest, RawStatus, Scanned, StatusPage, fill
from guardian.gateway.upstream import json_of
from guardian.gateway.verdicts import StatusJudge


async def timeline(call: Call, app: Guardian) -> Response:
    judge = StatusJudge(app, call.upstream.account)
    if app.settings.gateway.folded == "omit":
        return await _refilled(call, judge)
    answer = await call.fetch()
    statuses = statuses_in(answer)
    await judge.mark(statuses)
    return call.reply(answer, statuses)


async def _refilled(call: Call, judge: StatusJudge) -> Response:
    asked, answers, any_kept = PageRequest.by(call.connection.query_params), [], False
    others = [pair for pair in call.connection.query_params.multi_items() if pair[0] not in (*CURSORS, "limit")]

    async def scan(paging: dict[str, str]) -> Scanned:
        nonlocal any_kept
        try:
            answer = await call.fetch([*others, *paging.items()])
            statuses = statuses_in(answer)
        except (NoPageError, UnavailableError, httpx.TransportError):
            if not any_kept:
                raise
            return Scanned([], set())
        answers.append(answer)
        left_out = await judge.mark(statuses)
        any_kept = any_kept or len(left_out) < len(statuses)
        return Scanned(statuses, left_out, answer.status_code == 206 or (any_kept and _limit_is_near(answer)))

    page = await fill(asked, scan)
    return with_links(call, call.reply(answers[-1], page.statuses), page)


def statuses_in(answer: httpx.Response) -> list[RawStatus]:
    statuses: list[RawStatus] = json_of(answer, list)
    readable = all(isinstance(each, dict) and "id" in each for each in statuses)
    if not (answer.is_success and readable and (statuses or answer.content.strip() == b"[]")):
        raise NoPageError(answer)
    return statuses


def with_links(call: Call, response: Response, page: StatusPage) -> Response:
    """`next` comes first, as toot needs."""
    del response.headers["link"]
    if page.statuses:
        query = [pair for pair in call.connection.query_params.multi_items() if pair[0] not in CURSORS]
        response.headers["link"] = ", ".join(
            f'<{call.url_at(call.origin, [*query, cursor])}>; rel="{relation}"'
            for relation, cursor in (("next", ("max_id", page.oldest)), ("prev", ("min_id", page.newest)))
        )
    return response


def _limit_is_near(answer: httpx.Response) -> bool:
    """Refills leave the last tenth to the app's own calls."""
    with suppress(KeyError, ValueError):
        return int(answer.headers["x-ratelimit-remaining"]) < int(answer.headers["x-ratelimit-limit"]) / 10
    return False
