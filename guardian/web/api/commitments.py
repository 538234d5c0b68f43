"""The commitments, and the user's own edits of them."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from fastapi import APIRouter
from pydantic import BaseModel, Field

from guardian.app import Guardian
from guardian.companion.commitments.book import new_uid
from guardian.companion.commitments.by_hand import edited, with_day
from guardian.companion.commitments.wording import when_in_words
from guardian.limits import FieldError
from guardian.settings import TimeOfDay, Zone
from guardian.web.access import App
from guardian.web.api.shapes import Body, Day, Listing, Paging, ShortText
from guardian.web.asking import Ask
from policies import commitments as rows
from policies.reminders import MAX_LEAD, ring_of

router = APIRouter(tags=["commitments"])
_NEVER_NULL = ("title", "day", "days", "zone", "is_reminder", "cancelled")


class CommitmentEdit(Body):
    title: str | None = None
    day: date | None = Field(None, description="The first, if it repeats.")
    start: TimeOfDay | None = Field(None, description="`null` for a whole day.")
    end: TimeOfDay | None = None
    days: int | None = Field(None, ge=1, le=366)
    zone: Zone | None = None
    rule: ShortText | None = Field(None, description="An RRULE with no UNTIL, or a word such as `weekly`.")
    until: date | None = None
    is_reminder: bool | None = None
    lead: Annotated[int, Field(ge=0, le=MAX_LEAD)] | None = Field(None, description="In minutes. `null` is the usual.")
    cancelled: bool | None = None

    def changes(self) -> dict[str, object]:
        given = {name: getattr(self, name) for name in self.model_fields_set}
        for name in _NEVER_NULL:
            if given.get(name, "") is None:
                raise FieldError(name, "fill it in")
        return {name: value.key if isinstance(value, ZoneInfo) else value for name, value in given.items()}


class NewCommitment(CommitmentEdit):
    title: str
    day: date


@dataclass(frozen=True)
class NextTime:
    day: date
    own_day: date
    """In the commitment's zone. It names this time to skip it."""
    start: datetime | None
    end: datetime | None
    rings_at: datetime | None


class Commitment(BaseModel):
    uid: str
    title: str
    when: str
    day: date
    start: time | None
    end: time | None
    days: int
    zone: str
    rule: str | None
    until: date | None
    skipped: list[date]
    is_reminder: bool
    lead: int | None
    cancelled: bool
    source: Literal["said", "hand", "import"]
    memory_id: str | None
    words: str = Field(description="The part of that memory that says it.")
    next: NextTime | None


def described(app: Guardian, row: rows.Commitment) -> Commitment:
    now, ahead = app.clock.local(), None
    if coming := row.coming(now):
        ring = ring_of(coming, app.reminders.usual, app.clock.zone)
        ahead = NextTime(coming.day, coming.own_day, coming.start, coming.end, ring.at if ring else None)
    return Commitment(**vars(row), **vars(row.timing), when=when_in_words(row, now), next=ahead)


@router.get("/commitments")
def list_commitments(app: App, paging: Paging, show: Literal["coming", "all"] = "coming") -> Listing[Commitment]:
    """Those that are not over, soonest first. `all` has past ones too, latest first."""
    found = paging.of(
        app.commitments.all() if show == "all" else [each.commitment for each in app.commitments.coming()]
    )
    return Listing(items=[described(app, each) for each in found.items], next=found.next)


@router.post("/commitments")
def add_commitment(app: App, body: NewCommitment) -> Commitment:
    blank = rows.Commitment(new_uid(), "", rows.Timing(body.day, app.clock.zone.key), source="hand")
    return described(app, app.commitments.change(edited(blank, body.changes())))


@router.get("/commitments/{uid}")
def get_commitment(app: App, uid: str) -> Commitment:
    return described(app, app.commitments.get(uid))


@router.patch("/commitments/{uid}")
def edit_commitment(app: App, uid: str, body: CommitmentEdit) -> Commitment:
    """Of a series, every time."""
    with app.store.db.transaction():
        return described(app, app.commitments.change(edited(app.commitments.get(uid), body.changes())))


@router.delete("/commitments/{uid}", status_code=204)
def remove_commitment(app: App, ask: Ask, uid: str) -> None:
    """With what Guardian wrote that repeats it. The words that it cites stay."""

    def question() -> str:
        row, loss = app.commitments.get(uid), app.memory.loss_by(lambda: app.commitments.remove(uid)).in_words
        return f"Remove “{row.title}”{', every time' * bool(row.timing.rule)}?{loss and f' That also deletes {loss}.'}"

    ask(question)
    app.commitments.remove(uid)


@router.put("/commitments/{uid}/skips/{date}")
def skip_once(app: App, uid: str, day: Day) -> Commitment:
    with app.store.db.transaction():
        return described(app, app.commitments.change(with_day(app.commitments.get(uid), day, skipped=True)))


@router.delete("/commitments/{uid}/skips/{date}")
def put_back(app: App, uid: str, day: Day) -> Commitment:
    with app.store.db.transaction():
        return described(app, app.commitments.change(with_day(app.commitments.get(uid), day, skipped=False)))
