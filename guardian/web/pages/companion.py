"""Chat, memory and the log."""

from typing import Literal

from fastapi import APIRouter, Request, Response

from guardian.app import Guardian
from guardian.memory.diary import SUFFIXES
from guardian.store.outputs import Output
from guardian.web.access import App
from guardian.web.api.facts import facts_with_history
from guardian.web.api.log import get_output, list_outputs
from guardian.web.api.memory import list_memories
from guardian.web.api.shapes import Listing, Paging, ShortText
from guardian.web.pages.log_inputs import inputs_of
from guardian.web.pages.rendering import page
from policies.memories import MemoryKind

router = APIRouter()
_TURNS_SHOWN = 40


@router.get("/chat")
def chat(request: Request, app: App) -> Response:
    return page(request, app, "chat", turns=app.transcript.latest(_TURNS_SHOWN), openers=app.transcript.openers())


@router.get("/memory")
def memories(
    request: Request, app: App, paging: Paging, q: ShortText = "", day: str = "", kind: MemoryKind | Literal[""] = ""
) -> Response:
    found = list_memories(app, paging, q, day, kind or None)
    return page(request, app, "memory/list", page=found, q=q.strip(), day=day, kind=kind, index=app.index.progress())


@router.get("/memory/about-you")
def beliefs(request: Request, app: App) -> Response:
    return page(request, app, "memory/beliefs", beliefs=app.acquaintance.beliefs(), facts=facts_with_history(app))


@router.get("/memory/add")
def add_memories(request: Request, app: App) -> Response:
    return page(request, app, "memory/add", imports=app.memory.imports.all(), suffixes=SUFFIXES)


@router.get("/memory/{memory_id}")
def memory(request: Request, app: App, memory_id: str) -> Response:
    return page(request, app, "memory/tree", tree=app.memory.tree(memory_id))


@router.get("/log")
def log(
    request: Request, app: App, paging: Paging, q: ShortText = "", flagged: bool = False, verify: bool = False
) -> Response:
    check = app.store.outputs.verify() if verify else None
    return _log_page(request, app, list_outputs(app, paging, q, flagged), q=q, flagged=flagged, check=check)


@router.get("/log/{log_id}")
def log_entry(request: Request, app: App, log_id: str) -> Response:
    return _log_page(request, app, Listing(items=[get_output(app, log_id)]), q="", flagged=False, check=None, one=True)


def _log_page(request: Request, app: Guardian, found: Listing[Output], **shown: object) -> Response:
    return page(request, app, "log", page=found, given=inputs_of(found.items, app.store), **shown)
