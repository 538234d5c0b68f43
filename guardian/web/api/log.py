"""The log of generated outputs."""

from functools import partial

from fastapi import APIRouter

from connectors.errors import NotFoundError
from guardian.store.outputs import LogCheck, Output
from guardian.web.access import App
from guardian.web.api.shapes import Listing, Paging, ShortText

router = APIRouter(tags=["log"])


@router.get("/outputs")
def list_outputs(app: App, paging: Paging, q: ShortText = "", flagged: bool = False) -> Listing[Output]:
    return paging.fetch(partial(app.store.outputs.newest, containing=q, flagged=flagged))


@router.get("/outputs/verify")
def verify_log(app: App) -> LogCheck:
    return app.store.outputs.verify()


@router.get("/outputs/{log_id}")
def get_output(app: App, log_id: str) -> Output:
    if output := app.store.outputs.whole(log_id):
        return output
    raise NotFoundError(cause="The log has no entry with that id.", fix="Look for it in the whole log.")
