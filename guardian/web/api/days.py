"""The plan and the digest."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from guardian.companion.digest import daily, weekly
from guardian.companion.digest.markdown import digest_markdown, week_markdown
from guardian.companion.planning.editing import MAX_BLOCKS, EditedBlock
from guardian.companion.planning.plan import Plan
from guardian.web.access import App
from guardian.web.api.shapes import Body, Day, Post
from policies.attention import Attention
from policies.disclosure import Generated
from policies.values import Hours

router = APIRouter(tags=["days"])

Format = Annotated[Literal["json", "markdown"], Query(alias="format")]
_OR_MARKDOWN: dict[int | str, dict[str, Any]] = {200: {"content": {"text/markdown": {}}}}


class PlanEdit(Body):
    intentions: str | None = None
    blocks: list[EditedBlock] | None = Field(None, max_length=MAX_BLOCKS)
    quiet_hours: list[Hours] | None = Field(None, max_length=MAX_BLOCKS)


@dataclass(frozen=True)
class DayStory:
    title: str
    """A poster's own words."""
    posts: list[Post]
    summary: Generated | None
    """An AI summary of other people's words."""


@dataclass(frozen=True)
class Digest(daily.Digest):
    stories: list[DayStory]  # type: ignore[assignment]
    posts: list[Post]  # type: ignore[assignment]

    @classmethod
    def of(cls, made: daily.Digest) -> "Digest":
        stories = [DayStory(each.title, list(map(Post.of, each.posts)), each.summary) for each in made.stories]
        return replace(cls(**vars(made)), stories=stories, posts=list(map(Post.of, made.posts)))


@dataclass(frozen=True)
class Week(weekly.Week):
    posts: list[Post]  # type: ignore[assignment]


@router.get("/plan/{date}")
def get_plan(app: App, day: Day) -> Plan:
    return app.planner.get(day)


@router.post("/plan/{date}")
def make_plan(app: App, day: Day) -> Plan:
    return app.planner.make(day)


@router.patch("/plan/{date}")
def edit_plan(app: App, day: Day, body: PlanEdit) -> Plan:
    """`blocks` and `quiet_hours` replace the whole list. A block with no title is a reading window."""
    return app.plan_editor.edit(day, body.intentions, body.blocks, body.quiet_hours)


@router.get("/plan/{date}/calendar", response_class=Response, responses={200: {"content": {"text/calendar": {}}}})
def get_calendar(app: App, day: Day) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="plan-{day}.ics"'}
    return Response(app.calendar.of_plan(app.planner.get(day)), media_type="text/calendar", headers=headers)


@router.get("/attention")
def get_attention(app: App) -> Attention:
    """What today's plan means for the feed now."""
    return app.planner.attention()


@router.get("/digest/{date}", response_model=Digest, responses=_OR_MARKDOWN)
def get_digest(app: App, day: Day, written_as: Format = "json") -> Digest | Response:
    """Today's summary is written at the first request that finds something to write about, and again in the evening."""
    made = app.digests.get_or_make(day)
    return Digest.of(made) if written_as == "json" else Response(digest_markdown(made), media_type="text/markdown")


@router.post("/digest/{date}")
def make_digest(app: App, day: Day) -> Digest:
    return Digest.of(app.digests.make(day))


@router.get("/digest/{date}/week", response_model=Week, responses=_OR_MARKDOWN)
def get_week(app: App, day: Day, written_as: Format = "json") -> Week | Response:
    """The seven days that end on that date."""
    week = weekly.week_up_to(day, app.digests)
    if written_as == "markdown":
        return Response(week_markdown(week), media_type="text/markdown")
    return replace(Week(**vars(week)), posts=list(map(Post.of, week.posts)))
