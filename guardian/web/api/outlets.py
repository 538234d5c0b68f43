"""Filter sync and Atom."""

from collections.abc import Mapping

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel

from guardian.outlets.atom import digest_feed, raised_feed
from guardian.outlets.filter_sync import FilterSyncState
from guardian.outlets.keys import FeedKey
from guardian.web.access import App, Door
from guardian.web.api.shapes import Body, ShortText


def _require_key(request: Request, app: App, door: Door, key: str = "") -> None:
    if not (FeedKey(app.home, "atom").opens(key) or door.knows(request)):
        raise HTTPException(
            401,
            "The feed's key is missing, wrong or revoked. `guardian atom show` gives the address.",
            {"WWW-Authenticate": "Bearer"},
        )


router = APIRouter(tags=["outlets"])
keyed = APIRouter(prefix="/api/v1", tags=["outlets"], dependencies=[Depends(_require_key)])
"""Routes that a feed reader opens with the Atom key."""


class Atom(Response):
    media_type = "application/atom+xml; charset=utf-8"


class AtomAddresses(BaseModel):
    enabled: bool
    digest_url: str | None = None
    raised_url: str | None = None


class FilterSyncChoice(Body):
    enabled: bool | None = None
    """Left out, it stays on or off."""
    titles: Mapping[ShortText, ShortText] | None = None
    """Names for the filters, by value id. An empty one is the neutral name again."""


@router.get("/filter-sync")
def get_filter_sync(app: App) -> FilterSyncState:
    return app.filter_sync.state()


@router.put("/filter-sync")
def set_filter_sync(app: App, body: FilterSyncChoice) -> FilterSyncState:
    return app.filter_sync.configure(enabled=body.enabled, names=body.titles)


@router.get("/atom-key")
def get_atom_key(app: App, request: Request) -> AtomAddresses:
    key, api = FeedKey(app.home, "atom").current(), f"{site_of(app, request)}/api/v1"
    if key is None:
        return AtomAddresses(enabled=False)
    return AtomAddresses(
        enabled=True, digest_url=f"{api}/digest.atom?key={key}", raised_url=f"{api}/raised.atom?key={key}"
    )


@router.post("/atom-key")
def renew_atom_key(app: App, request: Request) -> AtomAddresses:
    """Any earlier key stops working."""
    FeedKey(app.home, "atom").renew()
    return get_atom_key(app, request)


@router.delete("/atom-key", status_code=204)
def revoke_atom_key(app: App) -> None:
    FeedKey(app.home, "atom").revoke()


@keyed.get("/digest.atom", response_class=Atom)
def read_digest_feed(app: App, request: Request) -> Atom:
    return Atom(digest_feed(app.store, app.digests, app.clock, site_of(app, request)))


@keyed.get("/raised.atom", response_class=Atom)
def read_raised_feed(app: App, request: Request) -> Atom:
    return Atom(raised_feed(app.store, app.verdicts, app.clock, site_of(app, request)))


def site_of(app: App, request: Request) -> str:
    # With no `guardian serve`, this request came to a spare port that closes when the command ends.
    here = str(request.base_url).rstrip("/") if app.home.running_server() else "http://127.0.0.1:8765"
    return app.settings.web.public_url or here
