"""Guardian's questions, and the values that it proposes."""

from dataclasses import dataclass

from fastapi import APIRouter

from guardian.store.proposals import Proposal
from guardian.web.access import App
from guardian.web.api.shapes import Listing, Paging, Post
from guardian.web.api.values import Value, described
from policies.values import ValueAction

router = APIRouter(tags=["teaching"])


@dataclass(frozen=True)
class Question:
    """Does the post fall under the value? Answer by correcting the post, with this `value_id`."""

    id: str
    value_id: str
    statement: str
    if_yes: ValueAction
    """The correction that says yes. `show` says no."""
    post: Post


@router.get("/questions")
def list_questions(app: App, paging: Paging) -> Listing[Question]:
    return paging.of(
        [
            Question(each.id, each.value.id, each.value.statement, each.value.reading.action, Post.of(each.post))
            for each in app.questions.open()
        ]
    )


@router.delete("/questions/{question_id}", status_code=204)
def dismiss_question(app: App, question_id: str) -> None:
    app.questions.dismiss(question_id)


@router.get("/proposals")
def list_proposals(app: App, paging: Paging) -> Listing[Proposal]:
    return paging.of(app.proposals.waiting())


@router.post("/proposals/{proposal_id}/accept")
def accept_proposal(app: App, proposal_id: str) -> Value:
    return described(app, app.proposals.accept(proposal_id))


@router.delete("/proposals/{proposal_id}", status_code=204)
def decline_proposal(app: App, proposal_id: str) -> None:
    app.proposals.decline(proposal_id)
