"""The briefing, and what can be done from it."""

from collections.abc import Iterable
from typing import Annotated

from fastapi import APIRouter, Path
from pydantic import BaseModel, Field

from guardian.feed.briefing import glance, parts
from guardian.feed.briefing.following import MOST_DAYS, USUAL_DAYS, StoryStance, value_on
from guardian.feed.offered import Offered, cursor_of
from guardian.feed.place import Marking
from guardian.web.access import App
from guardian.web.api.shapes import Body, Listing, Paging, Post
from guardian.web.api.values import Value, described
from policies.disclosure import Generated
from policies.ranking import FeedPost

router = APIRouter(tags=["briefing"])
Counted = Annotated[str, Field(description="Stands for exactly these posts, to open them or mark them as read.")]


class BriefPost(Post):
    excerpt: str = Field(description="One short line. Of a post with a content warning, the warning alone.")
    name: str = Field(description="Its author's, in short.")


class Personal(BriefPost):
    kind: parts.PersonalKind


class Story(BaseModel):
    id: str = Field(description="That of its first post. The id of any of its posts names it too.")
    title: str = Field(description="A poster's own words. Show it as a quotation.")
    summary: Generated | None
    who: str
    lead_id: str | None = Field(description="The post to quote under the title, while there is no summary.")
    key_words: list[str]
    value_id: str | None = Field(description="Of the value that follows it.")
    posts: list[BriefPost] = Field(description="The clearest first.")
    counted: Counted


class Link(BaseModel):
    url: str
    title: str
    who: str
    posts: list[BriefPost]
    counted: Counted


class Theme(BaseModel):
    name: str
    post_ids: list[str]
    counted: Counted


class Rest(BaseModel):
    count: int
    minutes: int
    in_words: str
    themes: list[Theme]
    few: list[BriefPost] = Field(description="All of it, if it is very small.")


class Part(BaseModel):
    heading: str
    first: int = Field(description="How many of its items Guardian shows before anything is opened.")


class Briefing(BaseModel):
    headline: str
    needs_answer: list[BriefPost]
    from_people: list[Personal]
    stories: list[Story] = Field(description="The weightiest first.")
    raised: list[BriefPost]
    links: list[Link]
    rest: Rest
    unread: int
    folded: int
    pending: bool = Field(description="Posts are still being judged or sorted, so it will change.")
    note: str = Field(description="Why `needs_answer` may be wrong, and the fix.")
    parts: dict[glance.BriefingPart, Part]
    counted: dict[str, Counted] = Field(description="For each part, for `rest`, and for `all`.")
    last_id: int


class Read(Body):
    counted: str
    last_id: int | None = Field(None, ge=0, description="That of an earlier briefing. Later arrivals stay unread.")


class Span(Body):
    days: int = Field(USUAL_DAYS, ge=1, le=MOST_DAYS)


@router.get("/briefing")
def get_briefing(app: App) -> Briefing:
    """All that is unread, in brief. It never waits for a model."""
    seen = app.glancer.glance()
    briefing, rest = seen.briefing, seen.briefing.rest
    return Briefing(
        headline=glance.headline(briefing),
        needs_answer=_brief(briefing.needs_answer),
        from_people=[Personal(**dict(*_brief([each.post])), kind=each.kind) for each in briefing.from_people],
        stories=[_story(app, each) for each in briefing.stories],
        raised=_brief(briefing.raised),
        links=list(map(_link, briefing.links)),
        rest=Rest(
            count=len(rest.post_ids),
            minutes=rest.minutes,
            in_words=seen.about_the_rest,
            themes=[Theme(**vars(each), counted=cursor_of(each.post_ids)) for each in rest.themes],
            few=_brief(seen.few),
        ),
        unread=briefing.unread,
        folded=briefing.folded,
        pending=briefing.pending,
        note=briefing.note,
        parts={part: Part(heading=glance.HEADINGS[part], first=first) for part, first in glance.FIRST.items()},
        counted={part: cursor_of(ids) for part, ids in glance.ids_by_part(briefing).items()},
        last_id=seen.last_id,
    )


@router.get("/briefing/posts")
def open_posts(app: App, paging: Paging, counted: str) -> Listing[Post]:
    """Of a theme, a link or a part."""
    page = app.glancer.page_of(Offered.from_cursor(counted), paging.limit, paging.cursor)
    return Listing(items=list(map(Post.of, page.items)), next=page.next)


@router.post("/briefing/read")
def mark_as_read(app: App, body: Read) -> Marking:
    """Nothing is deleted, and what waits for an answer still does."""
    return app.feed.place.mark_among(Offered.from_cursor(body.counted), body.last_id)


@router.delete("/briefing/read/{marking}", status_code=204)
def mark_as_unread(app: App, marking: Annotated[int, Path(ge=0, lt=2**63)]) -> None:
    app.feed.place.undo_marking(marking)


@router.get("/briefing/stories/{post_id}")
def open_story(app: App, post_id: str) -> Story:
    return _story(app, app.glancer.story_with(post_id))


@router.put("/briefing/stories/{post_id}/{stance}")
def follow_or_mute(app: App, post_id: str, stance: StoryStance, body: Span | None = None) -> Value:
    """Makes a value that ends by itself. To stop sooner, remove the value."""
    days = body.days if body else USUAL_DAYS
    return described(app, app.following.take(app.glancer.story_with(post_id), stance, days))


def _brief(posts: Iterable[FeedPost]) -> list[BriefPost]:
    return [BriefPost(**dict(Post.of(each)), excerpt=glance.excerpt(each), name=glance.name_of(each)) for each in posts]


def _story(app: App, story: parts.Story) -> Story:
    lead, value = glance.lead_of(story), value_on(story, app.values.all(), app.clock.now())
    return Story(
        id=story.posts[0].id,
        title=story.title,
        summary=story.summary,
        who=glance.who_is_in(story.posts),
        lead_id=lead.id if lead else None,
        key_words=list(story.key_words),
        value_id=value.id if value else None,
        posts=_brief(story.posts),
        counted=cursor_of(each.id for each in story.posts),
    )


def _link(link: parts.SharedLink) -> Link:
    return Link(
        url=link.url,
        title=glance.title_of(link),
        who=glance.who_is_in(link.posts),
        posts=_brief(link.posts),
        counted=cursor_of(each.id for each in link.posts),
    )
