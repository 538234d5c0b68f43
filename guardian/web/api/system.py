"""Status, the log of generated outputs, and upkeep."""

from functools import partial

from fastapi import APIRouter
from pydantic import BaseModel

from guardian.app import Status
from guardian.store.outputs import LogCheck, Output
from guardian.web.access import App, Door
from guardian.web.api.shapes import Listing, Paging, ShortText

router = APIRouter(tags=["system"])


class BrowserLink(BaseModel):
    path: str


@router.get("/status")
def status(app: App) -> Status:
    return app.status()


@router.get("/outputs")
def list_outputs(app: App, paging: Paging, q: ShortText = "") -> Listing[Output]:
    return paging.fetch(partial(app.store.outputs.newest, containing=q))


@router.get("/outputs/verify")
def verify_log(app: App) -> LogCheck:
    return app.store.outputs.verify()


@router.post("/reindex")
def rebuild_indexes(app: App) -> Status:
    app.rebuild_indexes()
    return app.status()


@router.post("/browser-links")
def new_browser_link(door: Door) -> BrowserLink:
    """A path that signs one browser in, once."""
    return BrowserLink(path=door.new_link())
