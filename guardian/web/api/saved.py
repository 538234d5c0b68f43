"""Posts saved for later."""

from fastapi import APIRouter

from guardian.web.access import App
from guardian.web.api.shapes import Listing, Paging, Post

router = APIRouter(tags=["feed"])


@router.get("/saved")
def list_saved(app: App, paging: Paging) -> Listing[Post]:
    """The latest saved first."""
    page = paging.of(app.saved.all())
    return Listing(items=list(map(Post.of, page.items)), next=page.next)


@router.put("/saved/{post_id}")
def save_post(app: App, post_id: str) -> Post:
    app.saved.save(post_id)
    return Post.of(app.feed.post(post_id))


@router.delete("/saved/{post_id}", status_code=204)
def unsave_post(app: App, post_id: str) -> None:
    """The post then expires as any other."""
    app.saved.remove(post_id)
