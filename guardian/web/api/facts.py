"""The facts that the user has told, with their history."""

from collections import defaultdict
from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from connectors.errors import NotReadyError
from guardian.app import Guardian
from guardian.web.access import App
from guardian.web.api.shapes import Body, Listing, Paging
from policies import facts as rows
from policies.facts import Attribute

router = APIRouter(tags=["facts"])


class FactEdit(Body):
    attribute: Attribute | None = None
    value: str | None = None
    about: str | None = None
    thing: str | None = None


class NewFact(Body):
    attribute: Attribute
    value: str
    about: str = Field("", description="Empty for the user, else a person, such as “my mum”.")
    thing: str = Field("", description="What a `detail` is of, such as “favourite colour”.")


class Fact(BaseModel):
    id: str
    attribute: Attribute
    value: str
    about: str
    thing: str
    text: str
    holds: bool = Field(description="False if it tells of an end.")
    since: datetime
    memory_id: str
    words: str = Field(description="The part of that memory that says it.")
    history: "list[Fact]" = Field(description="What it took the place of, latest first.")


def facts_with_history(app: Guardian) -> list[Fact]:
    """By person and kind, and those that tell of an end last. One that was told again holds since the first time."""
    before = defaultdict[str | None, list[rows.Fact]](list)
    for fact in app.facts.with_history():
        before[fact.replaced_by].append(fact)

    def described(tellings: list[rows.Fact]) -> Fact:
        earlier = [each for one in tellings for each in before[one.id]]
        for each in earlier:  # It grows as it is read.
            earlier += before[each.id]
        history = _alike(sorted(earlier, key=lambda each: (each.since, int(each.id))))
        return _shaped(tellings[0], [_shaped(each[0], []) for each in reversed(history)])

    found = map(described, _alike(before[None]))
    return sorted(found, key=lambda each: (not each.holds, each.about.lower(), rows.ATTRIBUTES.index(each.attribute)))


@router.get("/facts")
def list_facts(app: App, paging: Paging) -> Listing[Fact]:
    return paging.of(facts_with_history(app))


@router.post("/facts")
def state_fact(app: App, body: NewFact) -> Fact:
    return _shown(app, app.facts.state(body.attribute, body.value, body.about, body.thing))


@router.patch("/facts/{fact_id}")
def edit_fact(app: App, fact_id: str, body: FactEdit) -> Fact:
    """Gives a new fact, with a new id. The old one becomes its history."""
    old = app.facts.get(fact_id)
    if old.replaced_by:
        raise NotReadyError(cause="A later fact has taken that one's place.", fix="Edit the later one.")
    parts = {name: getattr(old, name) for name in FactEdit.model_fields} | body.model_dump(exclude_none=True)
    return _shown(app, app.facts.state(**parts, in_place_of=fact_id))


@router.delete("/facts/{fact_id}", status_code=204)
def remove_fact(app: App, fact_id: str) -> None:
    """The words that it cites stay, and what it replaced stands again."""
    with app.store.db.transaction():
        for each in app.facts.with_repeats(fact_id):
            app.facts.remove(each.id)


def _shown(app: Guardian, fact: rows.Fact) -> Fact:
    same = (each for each in facts_with_history(app) if each.text.lower() == rows.in_words(fact).lower())
    return next(same, _shaped(fact, []))


def _shaped(fact: rows.Fact, history: list[Fact]) -> Fact:
    return Fact(**vars(fact), text=rows.in_words(fact), history=history)


def _alike(facts: list[rows.Fact]) -> list[list[rows.Fact]]:
    groups = defaultdict[str, list[rows.Fact]](list)
    for fact in facts:
        groups[rows.in_words(fact).lower()].append(fact)
    return list(groups.values())
