"""Chat, the actions that it proposes, and the persona."""

import logging
import time
from collections.abc import AsyncIterator, Generator
from contextlib import closing, suppress
from inspect import GEN_RUNNING, getgeneratorstate
from typing import Annotated

from fastapi import APIRouter, Header
from fastapi.responses import StreamingResponse
from pydantic import BaseModel
from pydantic_core import to_json
from starlette.concurrency import iterate_in_threadpool

from connectors.errors import GuardianError
from guardian.app import Guardian
from guardian.companion.actions import Action
from guardian.companion.persona import Persona
from guardian.models.generate import Piece
from guardian.store.proposals import Proposal
from guardian.web.access import App
from guardian.web.api.shapes import A_BUG, Body, Listing, Paging, Post, Words
from policies.disclosure import Generated

router = APIRouter(tags=["chat"])

_SENTENCE_SECONDS = 20


class ChatMessage(Body):
    message: str


class Reply(BaseModel):
    reply: Generated
    memories: list[str]
    action: Action | None
    """A change that waits for a yes, or that this message settled."""
    noted: Action | None
    """The commitments and facts that this message made or changed. It waits for no yes, and can be undone."""
    proposal: Proposal | None
    posts: list[Post]


@router.post("/chat", response_model=Reply, responses={200: {"content": {"text/event-stream": {}}}})
def chat(app: App, body: ChatMessage, accept: Annotated[str, Header()] = "") -> Piece | Reply | StreamingResponse:
    """A stream has a `piece` event for each sentence, then `done` with the whole reply, or `error`."""
    turn = _turn(app, body.message)
    if "text/event-stream" not in accept:
        return list(turn)[-1]
    # A fault before the first sentence still gets its own status code.
    return StreamingResponse(_events(next(turn), turn), media_type="text/event-stream")


@router.get("/actions")
def list_actions(app: App, paging: Paging) -> Listing[Action]:
    return paging.fetch(app.actions.newest)


@router.post("/actions/{action_id}/confirm")
def confirm_action(app: App, action_id: str) -> Action:
    return app.actions.confirm(action_id)


@router.post("/actions/{action_id}/decline")
def decline_action(app: App, action_id: str) -> Action:
    return app.actions.decline(action_id)


@router.post("/actions/{action_id}/undo")
def undo_action(app: App, action_id: str) -> Action:
    return app.actions.undo(action_id)


@router.get("/persona")
def get_persona(app: App) -> Persona:
    return app.persona.read()


@router.put("/persona")
def set_persona(app: App, body: Words) -> Persona:
    return app.persona.write(body.text)


def _turn(app: Guardian, message: str) -> Generator[Piece | Reply, None, None]:
    with closing(app.talk(message)) as turn:
        for each in turn:
            if isinstance(each, Piece):
                yield each
            else:
                extras = app.transcript.extras(each.attached)
                posts = list(map(Post.of, extras.posts))
                yield Reply(
                    reply=each.reply,
                    memories=each.memories,
                    action=extras.action,
                    noted=extras.noted,
                    proposal=extras.proposal,
                    posts=posts,
                )


async def _events(first: Piece | Reply, rest: Generator[Piece | Reply, None, None]) -> AsyncIterator[bytes]:
    try:
        yield _event(first)
        async for each in iterate_in_threadpool(rest):
            yield _event(each)
    except GuardianError as error:
        yield _event({"detail": str(error)})
    except Exception:
        logging.getLogger(__name__).exception("A reply failed")
        yield _event({"detail": A_BUG})
    finally:
        _stop(rest)


def _stop(turn: Generator[Piece | Reply, None, None]) -> None:
    """If the reader has left, this stops the model and logs what it wrote."""
    deadline = time.monotonic() + _SENTENCE_SECONDS
    # Only at shutdown can a thread still be inside it, waiting for the next sentence.
    while getgeneratorstate(turn) == GEN_RUNNING and time.monotonic() < deadline:
        time.sleep(0.05)
    with suppress(ValueError):
        turn.close()


def _event(data: Piece | Reply | dict[str, str]) -> bytes:
    name = b"piece" if isinstance(data, Piece) else b"done" if isinstance(data, Reply) else b"error"
    return b"event: %s\ndata: %s\n\n" % (name, to_json(data, ensure_ascii=True))
