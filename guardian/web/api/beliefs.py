"""The first conversation, and what Guardian believes about the user."""

from fastapi import APIRouter
from pydantic import Field

from guardian.companion.acquaintance import Beliefs, Introduction, Onboarding
from guardian.feed.values import MAX_VALUES
from guardian.web.access import App
from guardian.web.api.shapes import Body, Listing, Words
from guardian.web.api.values import Value, described
from guardian.web.asking import Ask
from policies.memories import Memory

router = APIRouter(tags=["beliefs"])


class Answers(Body):
    about: str = ""
    more: str = ""
    less: str = ""
    wish: str = ""


class Confirmed(Body):
    values: list[str] = Field([], max_length=MAX_VALUES)
    biography: str = ""


@router.get("/onboarding")
def get_onboarding(app: App) -> Onboarding:
    return app.acquaintance.onboarding()


@router.post("/onboarding/draft")
def draft_from_answers(app: App, body: Answers) -> Introduction:
    """Stores nothing."""
    return app.acquaintance.draft({"about": body.about, "more": body.more, "less": body.less, "wish": body.wish})


@router.post("/onboarding")
def confirm_draft(app: App, ask: Ask, body: Confirmed) -> Listing[Value]:
    if body.biography.strip():
        ask(lambda: app.memory.loss_by(lambda: app.memory.biography.write(body.biography)).question)
    return Listing(items=[described(app, value) for value in app.acquaintance.confirm(body.values, body.biography)])


@router.get("/beliefs")
def get_beliefs(app: App) -> Beliefs:
    return app.acquaintance.beliefs()


@router.put("/beliefs/biography")
def set_biography(app: App, ask: Ask, body: Words) -> Beliefs:
    ask(lambda: app.memory.loss_by(lambda: app.memory.biography.write(body.text)).question)
    app.memory.biography.write(body.text)
    return app.acquaintance.beliefs()


@router.post("/reflections")
def reflect(app: App) -> Listing[Memory]:
    return Listing(items=app.reflector.reflect())


@router.post("/reflections/{memory_id}/reject", status_code=204)
def reject_reflection(app: App, ask: Ask, memory_id: str) -> None:
    ask(lambda: app.memory.loss_by(lambda: app.reflector.reject(memory_id)).question)
    app.reflector.reject(memory_id)
