"""The briefing by itself, what opens within it, and the saved posts."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from guardian.feed.briefing.glance import BriefingPart
from guardian.feed.offered import Offered
from guardian.web.access import App
from guardian.web.api.shapes import Paging, ShortText
from guardian.web.pages.rendering import page

router = APIRouter()
Within = Annotated[str, Query(pattern=r"^[a-z0-9_-]{0,60}$")]
"""Goes before the ids of a post's elements, since one post can be on a page more than once."""
_OPENED_AT_ONCE = 15


@router.get("/briefing")
def briefing(request: Request, app: App) -> Response:
    return page(request, app, "briefing", glance=app.glancer.glance())


@router.get("/briefing/posts")
def opened(
    request: Request, app: App, counted: str, within: Within = "", first: ShortText = "", cursor: str | None = None
) -> Response:
    posts = app.glancer.page_of(Offered.from_cursor(counted), _OPENED_AT_ONCE, cursor, first)
    return page(request, app, "briefing_posts", page=posts, within=within)


@router.get("/briefing/{part}")
def more(request: Request, app: App, part: BriefingPart, skip: Annotated[int, Query(ge=0, le=10**6)] = 0) -> Response:
    glance = app.glancer.glance()
    return page(request, app, "briefing_more", glance=glance, part=part, skip=skip, upto=skip + _OPENED_AT_ONCE)


@router.get("/saved")
def saved(request: Request, app: App, paging: Paging) -> Response:
    return page(request, app, "saved", page=paging.of(app.saved.all()), section="feed")
