"""Stated values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from fastapi import APIRouter

from guardian.feed.effects import Catch, Effect
from guardian.web.access import App
from guardian.web.api.readings import ValueChange
from guardian.web.api.shapes import Body, Listing, Paging, Post
from policies import values
from policies.conflicts import contradictions
from policies.values import Reading, ValueAction
from policies.verdicts import VerdictAction
from policies.wording import meaning_of

router = APIRouter(tags=["values"])


class NewValue(ValueChange):
    statement: str


@dataclass(frozen=True)
class Value:
    id: str
    statement: str
    action: ValueAction
    until: datetime | None
    revision: int
    reading: Reading
    meaning: str
    """The reading in plain words."""
    warnings: list[str]
    """Other values that this one contradicts, and how that ends."""
    snoozed_until: datetime | None
    by_hand: list[str]
    """The parts of the reading that the user set."""


@dataclass(frozen=True)
class Saved(Value):
    changed: bool
    """False if it was held already, just so."""
    catch: Catch
    also: "list[Saved]"
    """The values that the sentence's further wishes became."""


@dataclass(frozen=True)
class Offer:
    value: Value
    instead: list[Value]
    """What its sentence is read as now."""


@dataclass(frozen=True)
class Revision:
    revision: int
    statement: str
    reading: Reading
    meaning: str
    at: datetime


class Answer(Body):
    choice: int
    """Counted from 1."""


class Reversion(Body):
    revision: int


class Snooze(Body):
    until: datetime
    """With no offset, it is in the user's time zone."""


class Draft(ValueChange):
    value_id: str | None = None
    """The value that it would replace."""


@dataclass(frozen=True)
class Flip:
    was: VerdictAction
    post: Post
    """With the verdict that it would get."""


@dataclass(frozen=True)
class Preview:
    value: Value
    also: list[Value]
    flips: list[Flip]
    examined: int
    settled: bool
    """False if time ran out first. Asking again goes on from there."""


def described(app: App, value: values.Value, others: list[values.Value] | None = None) -> Value:
    reading, wakes = value.reading, value.snoozed_until(app.clock.now())
    warnings = contradictions(value, app.values.all() if others is None else others, app.settings.feed.on_conflict)
    return Value(
        *(value.id, value.statement, reading.action, reading.until, value.revision, reading),
        meaning=meaning_of(reading, app.clock.zone),
        warnings=warnings,
        snoozed_until=app.clock.local(wakes) if wakes else None,
        by_hand=sorted(value.by_hand),
    )


def _saved(app: App, before: Sequence[values.Value], saved: Sequence[values.Value]) -> Saved:
    catches = app.feed.effects.catches(saved)
    first, *others = (
        Saved(**vars(described(app, each)), changed=each not in before, catch=catches[each.id], also=[])
        for each in saved
    )
    return replace(first, also=others)


@router.post("/values")
def add_value(app: App, body: NewValue) -> Saved:
    drafts = app.values.drafts(body.statement, body.of_reading)
    return _saved(app, app.values.all(), app.values.save_all(drafts))


@router.post("/values/preview")
def preview_value(app: App, body: Draft) -> Preview:
    """Which recent posts a new or edited value would flip. It changes nothing."""
    drafts = app.values.drafts(body.statement, body.of_reading, body.value_id)
    found = app.preview(*drafts)
    first, *others = (described(app, each) for each in drafts)
    flips = [Flip(was, Post.of(post)) for was, post in found.flips]
    return Preview(first, others, flips, found.examined, found.settled)


@router.get("/values")
def list_values(app: App, paging: Paging) -> Listing[Value]:
    stated = app.values.all()
    return paging.of([described(app, value, stated) for value in stated])


@router.get("/values/offers")
def list_offers(app: App, paging: Paging) -> Listing[Offer]:
    """Values from an earlier release whose sentences would be read otherwise now."""
    return paging.of(offers(app))


def offers(app: App) -> list[Offer]:
    return [
        Offer(described(app, app.values.get(value_id)), [described(app, each) for each in drafts])
        for value_id, drafts in app.values.offers().items()
    ]


@router.get("/values/{value_id}")
def get_value(app: App, value_id: str) -> Value:
    return described(app, app.values.get(value_id))


@router.patch("/values/{value_id}")
def edit_value(app: App, value_id: str, body: ValueChange) -> Saved:
    drafts = app.values.drafts(body.statement, body.of_reading, value_id)
    return _saved(app, app.values.all(), app.values.save_all(drafts))


@router.post("/values/{value_id}/answer")
def answer_question(app: App, value_id: str, body: Answer) -> Saved:
    return _saved(app, app.values.all(), app.values.answer(value_id, body.choice))


@router.post("/values/{value_id}/revert")
def revert_value(app: App, value_id: str, body: Reversion) -> Saved:
    """Makes a new revision that equals an earlier one. A removed value comes back."""
    return _saved(app, app.values.all(), [app.values.revert(value_id, body.revision)])


@router.post("/values/{value_id}/offer")
def take_new_reading(app: App, value_id: str) -> Saved:
    return _saved(app, app.values.all(), app.values.take_offer(value_id))


@router.delete("/values/{value_id}/offer", status_code=204)
def keep_old_reading(app: App, value_id: str) -> None:
    app.values.decline_offer(value_id)


@router.delete("/values/{value_id}", status_code=204)
def remove_value(app: App, value_id: str) -> None:
    app.values.remove(value_id)


@router.get("/values/{value_id}/history")
def value_history(app: App, value_id: str, paging: Paging) -> Listing[Revision]:
    return paging.of(
        [
            Revision(each.revision, each.statement, each.reading, meaning_of(each.reading, app.clock.zone), each.at)
            for each in app.values.history(value_id)
        ]
    )


@router.put("/values/{value_id}/snooze")
def snooze_value(app: App, value_id: str, body: Snooze) -> Value:
    return described(app, app.values.snooze(value_id, body.until))


@router.delete("/values/{value_id}/snooze")
def wake_value(app: App, value_id: str) -> Value:
    return described(app, app.values.snooze(value_id, None))


@router.get("/values/{value_id}/catch")
def value_catch(app: App, value_id: str) -> Catch:
    """How many recent posts fall under it, whatever the time."""
    value = app.values.get(value_id)
    return app.feed.effects.catches([value])[value.id]


@router.get("/values/{value_id}/effect")
def value_effect(app: App, value_id: str) -> Effect:
    """What it raised or folded on each of the last 14 days, and how often the user overruled it."""
    return app.feed.effects.by_value()[app.values.get(value_id).id]
