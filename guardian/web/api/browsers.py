"""Signing browsers in and out."""

from datetime import datetime

from fastapi import APIRouter, Request
from pydantic import BaseModel

from guardian.web.access import App, Door
from guardian.web.api.shapes import Listing, Paging

router = APIRouter(tags=["browsers"])


class BrowserLink(BaseModel):
    path: str
    url: str
    """At the public address, if one is set."""


class Browser(BaseModel):
    id: str
    name: str
    signed_in_at: datetime
    last_used_at: datetime
    """To within an hour."""
    ends_at: datetime
    """Unless it is used before then."""
    is_this_one: bool


def signed_in_browsers(door: Door, request: Request) -> list[Browser]:
    asking = door.session_of(request)
    return [
        Browser(
            id=each.id,
            name=each.browser,
            signed_in_at=each.signed_in_at,
            last_used_at=each.last_used_at,
            ends_at=each.ends_at,
            is_this_one=asking is not None and asking.id == each.id,
        )
        for each in door.sessions.all()
    ]


@router.post("/browser-links")
def new_browser_link(app: App, door: Door, request: Request) -> BrowserLink:
    """A link that signs one browser in, once, within 30 minutes."""
    path = door.new_link()
    return BrowserLink(path=path, url=(app.settings.web.public_url or str(request.base_url).rstrip("/")) + path)


@router.get("/browsers")
def list_browsers(door: Door, request: Request, paging: Paging) -> Listing[Browser]:
    return paging.of(signed_in_browsers(door, request))


@router.delete("/browsers", status_code=204)
def sign_out_all(door: Door) -> None:
    """Links that have not been used end too."""
    door.shut()


@router.delete("/browsers/{browser_id}", status_code=204)
def sign_out(door: Door, browser_id: str) -> None:
    door.sessions.end(browser_id)
