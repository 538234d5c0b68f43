"""Shapes and parameters that several routes share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Path, Query
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from connectors.errors import InputError
from connectors.text import printable
from guardian.feed.offered import BadCursorError
from guardian.limits import MAX_PAGE
from guardian.models.ocr import READ_BY_AI
from guardian.store.database import row_id
from guardian.web.access import App
from policies.disclosure import Disclosure
from policies.ranking import FeedPost, Placement
from policies.verdicts import Verdict

A_BUG = "Guardian met a bug. The terminal that it runs in has the details."

Item = TypeVar("Item")
Limit = Annotated[int, Query(ge=1, le=MAX_PAGE)]
ShortText = Annotated[
    str, Field(max_length=500), BeforeValidator(lambda raw: printable(raw) if isinstance(raw, str) else raw)
]


class Body(BaseModel):
    """A misspelt field is an error, not a change that silently fails to happen."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Words(Body):
    text: str


class Problem(BaseModel):
    detail: str


class Listing(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = None


@dataclass
class _Paging:
    limit: Limit = 50
    cursor: str | None = None

    def fetch(self, rows: Callable[[int, int], Sequence[Item]]) -> Listing[Item]:
        """`rows` takes a limit and an offset."""
        offset = row_id(self.cursor or "")
        if self.cursor and not offset:
            raise BadCursorError
        found = rows(self.limit + 1, offset)
        return Listing(
            items=list(found[: self.limit]), next=str(offset + self.limit) if len(found) > self.limit else None
        )

    def of(self, everything: Sequence[Item]) -> Listing[Item]:
        return self.fetch(lambda limit, offset: everything[offset : offset + limit])


Paging = Annotated[_Paging, Depends()]


def parse_day(app: App, typed: Annotated[str, Path(alias="date", description="`today` or YYYY-MM-DD")]) -> date:
    try:
        day = app.clock.today() if typed.lower() == "today" else date.fromisoformat(typed)
    except ValueError:
        day = date.min
    if not 1970 < day.year < 3000:
        raise InputError(cause="That is not a date.", fix="Write `today`, or YYYY-MM-DD as in 2026-03-01.")
    return day


Day = Annotated[date, Depends(parse_day)]


class ReadWords(BaseModel):
    text: str
    disclosure: Disclosure = READ_BY_AI


class Picture(BaseModel):
    number: int = Field(description="A reason's `picture` names it by this.")
    description: str = Field(description="Its author's alt text.")
    sensitive: bool
    words: ReadWords | None


class Post(BaseModel):
    id: str
    status_id: str
    author: str
    author_name: str
    boosted_by: list[str]
    url: str
    created_at: datetime | None
    visibility: str
    warning: str
    covered_by: str = Field(description="Its warning, or that of the post that it quotes.")
    text: str
    html: str
    pictures: list[Picture]
    verdict: Verdict
    placement: Placement | None
    continues_thread: bool
    reactions: list[str]
    saved: bool = Field(description="For later, in Guardian. A bookmark on the server is among `reactions`.")
    also_shared: "list[Post]"

    @classmethod
    def of(cls, item: FeedPost) -> "Post":
        post = item.post
        return cls(
            id=item.id,
            status_id=post.status_id,
            author=post.author,
            author_name=post.author_name,
            boosted_by=list(item.boosted_by),
            url=post.url,
            created_at=post.created_at,
            visibility=post.visibility,
            warning=post.warning,
            covered_by=post.covered_by,
            text=post.text,
            html=post.html,
            pictures=[
                Picture(
                    number=each.number,
                    description=each.description,
                    sensitive=each.sensitive,
                    words=ReadWords(text=each.words) if each.words else None,
                )
                for each in post.pictures
            ],
            verdict=item.verdict,
            placement=item.placement,
            continues_thread=item.continues_thread,
            reactions=list(post.reactions),
            saved=item.saved,
            also_shared=list(map(cls.of, item.also_shared)),
        )
