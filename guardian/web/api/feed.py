"""The feed and corrections."""

from fastapi import APIRouter

from guardian.feed.reader import Show
from guardian.web.access import App
from guardian.web.api.shapes import Body, Limit, Listing, Paging, Post
from policies.verdicts import Correction, CorrectionAction

router = APIRouter(tags=["feed"])


class Feed(Listing[Post]):
    notices: list[str]


class NewCorrection(Body):
    action: CorrectionAction
    value_id: str | None = None
    because: str | None = None


@router.get("/feed")
def read_feed(app: App, show: Show = "kept", limit: Limit = 50, cursor: str | None = None) -> Feed:
    page = app.feed.page(show, limit, cursor)
    return Feed(items=list(map(Post.of, page.items)), next=page.next, notices=page.notices)


@router.get("/feed/{post_id}")
def get_post(app: App, post_id: str) -> Post:
    return Post.of(app.feed.post(post_id))


@router.post("/feed/{post_id}/corrections")
def correct(app: App, post_id: str, body: NewCorrection) -> Correction:
    return app.corrections.correct(post_id, body.action, body.value_id, body.because)


@router.get("/corrections")
def list_corrections(app: App, paging: Paging) -> Listing[Correction]:
    return paging.fetch(app.store.corrections.newest)


@router.delete("/corrections/{correction_id}", status_code=204)
def undo_correction(app: App, correction_id: str) -> None:
    app.undo_correction(correction_id)
