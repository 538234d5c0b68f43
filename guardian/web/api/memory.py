"""The memory stream."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from guardian.limits import MAX_MEMORIES_AT_ONCE, MAX_MESSAGE_LENGTH
from guardian.memory.loss import Loss
from guardian.mind.index import IndexProgress
from guardian.mind.retrieval import matches_among
from guardian.mind.stream import Tree
from guardian.store.memories import NewMemory
from guardian.web.access import App
from guardian.web.api.shapes import Body, Listing, Paging, ShortText, Words, parse_day
from guardian.web.asking import Ask
from policies.memories import Memory, MemoryKind
from policies.retrieval import Parts

router = APIRouter(tags=["memory"])


class Note(Body):
    text: str
    at: datetime | None = None
    """Now if left out. With no offset, it is in the user's time zone."""
    speaker: ShortText | None = None
    conversation: ShortText | None = None
    ref: ShortText | None = None


class Notes(Body):
    memories: list[Note] = Field(max_length=MAX_MEMORIES_AT_ONCE)


@dataclass(frozen=True)
class FoundMemory(Memory):
    parts: Parts | None = None


@router.post("/memories")
def add_memories(app: App, body: Notes) -> Listing[Memory]:
    notes = [
        NewMemory("note", each.text, app.clock.instant(each.at), each.speaker or None, each.conversation, each.ref)
        for each in body.memories
    ]
    added = app.memory.add(notes)
    app.listener.catch_up_now()
    return Listing(items=added)


@router.get("/memory-index")
def index_progress(app: App) -> IndexProgress:
    """How many memories can be found by their meaning. The rest can be found by their words."""
    return app.index.progress()


@router.get("/memories")
def list_memories(
    app: App,
    paging: Paging,
    q: Annotated[str, Query(max_length=MAX_MESSAGE_LENGTH)] = "",
    day: Annotated[str, Query(description="`today` or YYYY-MM-DD")] = "",
    kind: MemoryKind | None = None,
) -> Listing[FoundMemory]:
    """Best first with `q`, else newest first."""
    on = parse_day(app, day) if day else None
    if q.strip():
        found = matches_among(app.retriever.search(q, day=on, kind=kind))
        return paging.of([FoundMemory(**vars(each.memory), parts=each.parts) for each in found])
    return paging.fetch(
        lambda limit, offset: [
            FoundMemory(**vars(each)) for each in app.memory.newest(limit, offset, day=on, kind=kind)
        ]
    )


@router.get("/memories/{memory_id}/tree")
def get_tree(app: App, memory_id: str) -> Tree:
    """Follows its citations down to the evidence."""
    return app.memory.tree(memory_id)


@router.patch("/memories/{memory_id}")
def edit(app: App, ask: Ask, memory_id: str, body: Words) -> Memory:
    """The old text is forgotten, with what depended on the edited words."""
    ask(lambda: app.memory.loss_by(lambda: app.memory.edit(memory_id, body.text)).question)
    edited = app.memory.edit(memory_id, body.text)
    app.listener.catch_up_now()
    return edited


@router.get("/memories/{memory_id}")
def get_memory(app: App, memory_id: str) -> Memory:
    return app.memory.get(memory_id)


@router.get("/memories/{memory_id}/loss")
def get_loss(app: App, memory_id: str) -> Loss:
    """How much forgetting it would delete."""
    return app.memory.loss([memory_id])


@router.delete("/memories/{memory_id}", status_code=204)
def forget(app: App, ask: Ask, memory_id: str) -> None:
    ask(lambda: app.memory.loss([memory_id]).question)
    app.memory.forget([memory_id])
