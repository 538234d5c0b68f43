"""The reminders that are due."""

from fastapi import APIRouter
from pydantic import BaseModel

from guardian.companion.commitments.reminders import Reminder
from guardian.web.access import App
from guardian.web.api.shapes import Body, Listing, Paging, ShortText
from guardian.web.wording import labelled

router = APIRouter(tags=["commitments"])


class Dismissal(Body):
    ids: list[ShortText]


class Tested(BaseModel):
    results: list[str]


@router.get("/reminders")
def list_reminders(app: App, paging: Paging) -> Listing[Reminder]:
    """Those that have rung and are not dismissed. Reading them changes nothing."""
    return paging.of(app.reminders.due())


@router.post("/reminders/dismissals", status_code=204)
def dismiss_reminders(app: App, body: Dismissal) -> None:
    app.reminders.dismiss(set(body.ids))


@router.post("/reminders/tests")
def send_a_test(app: App) -> Tested:
    """To the desktop and the push service, as far as they are on."""
    return Tested(results=list(map(labelled, app.notifier.test())))
