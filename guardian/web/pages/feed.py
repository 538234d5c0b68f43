"""The feed, and one post of it."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from guardian.feed.reader import Show
from guardian.web.access import App
from guardian.web.api.shapes import Paging, ShortText
from guardian.web.pages.briefing import Within
from guardian.web.pages.rendering import page

router = APIRouter()


@router.get("/feed")
def feed(
    request: Request,
    app: App,
    paging: Paging,
    show: Show = "unread",
    q: ShortText = "",
    resume: bool = False,
) -> Response:
    place, q = app.feed.place.get(), q.strip()
    cursor = paging.cursor or (place.cursor if resume and show == "unread" and not q else "")
    posts = app.search_feed(q, paging.limit, cursor) if q else app.feed.page(show, paging.limit, cursor)
    # A proposal stands under the post whose correction it came of, if that is here.
    corrected = {
        reason.correction_id
        for each in posts.items
        for reason in each.verdict.reasons
        if reason.decided_by == "correction"
    }
    return page(
        *(request, app, "feed"),
        page=posts,
        glance=app.glancer.glance() if show == "unread" and not (q or cursor or resume) else None,
        show=show,
        q=q,
        cursor=cursor,
        is_first_page=not (cursor or resume),
        place=place,
        has_posts=bool(app.store.posts.last_id()),
        has_marked=app.feed.place.has_marked(),
        attention=app.planner.attention(),
        proposals=[each for each in app.proposals.waiting() if each.correction_id not in corrected],
    )


@router.get("/feed/{post_id}")
def post(
    request: Request,
    app: App,
    post_id: str,
    markable: bool = False,
    within: Within = "",
    shared: Annotated[list[str] | None, Query(max_length=1000)] = None,
) -> Response:
    """`markable`, `within` and `shared` draw it again as it stood in the feed."""
    item = replace(app.feed.post(post_id), also_shared=tuple(app.feed.posts(shared or ())))
    return page(request, app, "post", item=item, markable=markable, within=within, place=app.feed.place.get())
