"""Mentions and direct messages that wait for an answer."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from guardian.web.access import App

router = APIRouter(tags=["feed"])


class Waiting(BaseModel):
    waiting: bool = Field(description="Whether the post is under “Needs your answer” now.")


@router.post("/feed/{post_id}/answered")
def mark_answered(app: App, post_id: str) -> Waiting:
    """Nothing is sent to the server."""
    app.unanswered.dismiss(post_id)
    return Waiting(waiting=app.unanswered.is_waiting(post_id))


@router.delete("/feed/{post_id}/answered")
def unmark_answered(app: App, post_id: str) -> Waiting:
    """A post that the user has replied to stays answered."""
    app.unanswered.bring_back(post_id)
    return Waiting(waiting=app.unanswered.is_waiting(post_id))
