"""The feed and corrections."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from guardian.feed.corrections import AcceptedProposal
from guardian.feed.marker import home_marker
from guardian.feed.offered import Offered
from guardian.feed.place import Place
from guardian.feed.reader import Show
from guardian.store.proposals import Proposal
from guardian.web.access import App
from guardian.web.api.shapes import Body, Limit, Listing, Paging, Post, ShortText
from guardian.web.asking import Ask
from policies.verdicts import Correction, CorrectionAction, VerdictAction
from policies.words import counted

router = APIRouter(tags=["feed"])


class Feed(Listing[Post]):
    notices: list[str]
    pending: bool = Field(description="Posts are still being judged, so the end of the list is not yet the end.")
    offered: str = Field(description="For `unread` and `kept`: the cursor after this page, even at the end.")
    in_thread: dict[str, Literal["read", "new"]] = Field(description="For threads that were read in part, by post id.")


class NewCorrection(Body):
    action: CorrectionAction
    value_id: str | None = None
    because: str | None = None


class Stop(Body):
    post_id: str
    cursor: str | None = Field(None, description="That of the page that the post was on.")
    above: list[str] | None = Field(None, description="The posts above it there. By default, those that are now.")


class ReadUpTo(Body):
    """With neither, every post is marked."""

    offered: str | None = Field(None, description="That of the last page read. Only what it covers is marked.")
    last_id: int | None = Field(None, ge=0, description="Later arrivals stay unread.")


class Followed(BaseModel):
    correction: Correction
    similar: list[Post]
    proposal: Proposal | None
    value: AcceptedProposal | None


@dataclass(frozen=True)
class Actions:
    actions: dict[str, VerdictAction]
    pending: bool


@router.get("/feed")
def read_feed(app: App, show: Show = "kept", limit: Limit = 50, cursor: str | None = None) -> Feed:
    page = app.feed.page(show, limit, cursor)
    return Feed(
        items=list(map(Post.of, page.items)),
        next=page.next,
        notices=page.notices,
        pending=page.pending,
        offered=page.offered,
        in_thread=page.in_thread,
    )


@router.get("/feed/search")
def search_feed(app: App, paging: Paging, q: ShortText = "") -> Listing[Post]:
    """Stored posts, folded or not: those with the words, then others that are clearly about them."""
    page = app.search_feed(q, paging.limit, paging.cursor)
    return Listing(items=list(map(Post.of, page.items)), next=page.next)


@router.get("/feed/actions")
def get_actions(app: App, post: Annotated[list[str], Query(max_length=1000)]) -> Actions:
    """What becomes of these posts now, and whether that may still change."""
    pending = app.corrections.is_settling()
    return Actions({each.id: each.verdict.action for each in app.feed.posts(post)}, pending)


@router.get("/feed/place")
def get_place(app: App) -> Place:
    return app.feed.place.get()


@router.put("/feed/place")
def mark_place(app: App, body: Stop) -> Place:
    return app.feed.stop_at(body.post_id, body.cursor, body.above)


@router.post("/feed/place/read")
def mark_read(app: App, ask: Ask, body: ReadUpTo | None = None) -> Place:
    body = body or ReadUpTo()
    posts = app.feed.place.unread(None if body.offered is None else Offered.from_cursor(body.offered), body.last_id)
    if body.offered is None:
        ask(lambda: f"Mark {counted(len(posts), 'post')} as read, with those that you have not seen?")
    return app.feed.place.mark_read(posts)


@router.delete("/feed/place/read", status_code=204)
def undo_marking(app: App) -> None:
    """The posts that were last marked as read are unread again."""
    app.feed.place.undo_marking()


@router.post("/feed/place/from-marker")
def follow_marker(app: App) -> Place:
    """Marks as read what the user's other apps have passed."""
    return app.feed.place.follow(home_marker(app.store, app.accounts))


@router.delete("/feed/place", status_code=204)
def clear_place(app: App) -> None:
    """Every post is unread again."""
    app.feed.place.clear()


@router.get("/feed/{post_id}")
def get_post(app: App, post_id: str) -> Post:
    return Post.of(app.feed.post(post_id))


@router.post("/feed/{post_id}/corrections")
def correct(app: App, post_id: str, body: NewCorrection) -> Correction:
    return app.corrections.correct(post_id, body.action, body.value_id, body.because)


@router.get("/corrections")
def list_corrections(app: App, paging: Paging) -> Listing[Correction]:
    return paging.fetch(app.store.corrections.newest)


@router.get("/corrections/{correction_id}")
def get_correction(app: App, correction_id: str) -> Followed:
    """With all that has followed from it."""
    correction = app.corrections.get(correction_id)
    since = app.corrections.aftermath(correction.id)
    return Followed(
        correction=correction, similar=list(map(Post.of, since.similar)), proposal=since.proposal, value=since.value
    )


@router.delete("/corrections/{correction_id}", status_code=204)
def undo_correction(app: App, ask: Ask, correction_id: str, with_value: bool = False) -> None:
    """A value that came of it goes back too. If that has changed since, only with `with_value`."""
    undo = partial(app.undo_correction, correction_id, with_value=with_value)
    ask(lambda: loss.question if (loss := app.memory.loss_by(undo)).written else None)
    undo()
