"""What a town starts from: its places, its residents and their news."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from connectors.text import printable
from guardian.settings import TimeOfDay
from guardian.town.hours import DAY
from policies.lettering import says

MAX_RESIDENTS, MAX_PLACES, MAX_NEWS, MAX_DAYS = 300, 60, 4, 7
_COLUMNS = 5


def _on_one_line(typed: Any) -> Any:
    return " ".join(printable(typed).split()) if isinstance(typed, str) else typed


def _as_list(typed: Any) -> Any:
    return [typed] if isinstance(typed, str) else typed


_OneLine = BeforeValidator(_on_one_line)
Name = Annotated[str, Field(min_length=1, max_length=40), _OneLine]
Names = Annotated[tuple[Name, ...], Field(max_length=MAX_RESIDENTS), BeforeValidator(_as_list)]
Sentence = Annotated[str, Field(min_length=1, max_length=300), _OneLine]
Paragraph = Annotated[str, Field(min_length=1, max_length=600), _OneLine]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class TownPlace(_Table):
    name: Name
    inside: Name | None = None
    things: Names = ()


class Character(_Table):
    name: Name
    about: Paragraph
    """In the first person."""
    home: Name
    work: Name | None = None
    follows: Names = ()


class Gathering(_Table):
    """Only the report reads this. Residents go by what they have heard."""

    place: Name
    day: int = Field(ge=1, le=MAX_DAYS)
    start: TimeOfDay
    end: TimeOfDay

    @property
    def minutes(self) -> tuple[int, int]:
        start, end = ((self.day - 1) * DAY + each.hour * 60 + each.minute for each in (self.start, self.end))
        return start, end


class News(_Table):
    who: Name
    text: Sentence
    """In the words of the one who starts with it."""
    ask: Sentence
    """The question of the interviews at the end."""
    words: Annotated[Names, Field(min_length=1)]
    """The report takes a text to be about this news if it has one of these."""
    unwanted: bool = False
    """A rule is right to fold it."""
    gathering: Gathering | None = None

    def is_in(self, text: str) -> bool:
        return any(says(text, word) for word in self.words)


class Scenario(_Table):
    title: Annotated[str, Field(min_length=1, max_length=80), _OneLine]
    days: int = Field(1, ge=1, le=MAX_DAYS)
    talks_a_day: int = Field(2, ge=0, le=3)
    """The most conversations that one resident starts."""
    posts_a_day: int = Field(1, ge=0, le=3)
    rule: Sentence | None = None
    """To rehearse, if the user gives none."""
    place: tuple[TownPlace, ...] = Field(min_length=1, max_length=MAX_PLACES)
    resident: tuple[Character, ...] = Field(min_length=2, max_length=MAX_RESIDENTS)
    news: tuple[News, ...] = Field((), max_length=MAX_NEWS)

    def spots(self) -> dict[str, tuple[int, int]]:
        """The column and row on the map of each place with none inside it. Each district begins a row."""
        tops = [each for each in self.place if not each.inside]
        districts = [leaves for top in tops if (leaves := list(self._leaves(top.name))) != [top.name]]
        districts.append([top.name for top in tops if list(self._leaves(top.name)) == [top.name]])
        rows = [each[start : start + _COLUMNS] for each in districts for start in range(0, len(each), _COLUMNS)]
        return {name: (column, row) for row, names in enumerate(rows) for column, name in enumerate(names)}

    def with_residents(self, count: int) -> "Scenario":
        """Those with news and then the first others. Past the cast, newcomers are numbered copies of it."""
        starters = {each.who for each in self.news}
        cast = sorted(self.resident, key=lambda each: each.name not in starters)
        people = [_copy(cast[index % len(cast)], index // len(cast)) for index in range(count)]
        names = {each.name for each in people}
        people = [
            each.model_copy(update={"follows": tuple(filter(names.__contains__, each.follows))}) for each in people
        ]
        news = tuple(each for each in self.news if each.who in names)
        used = {place for each in people for place in (each.home, each.work)}
        used |= {each.gathering.place for each in news if each.gathering}
        # An empty house would pass for a public place.
        empty = {each.home for each in cast} - used
        places = [each for each in self.place if not empty.issuperset(self._leaves(each.name))]
        return self.model_copy(update={"place": tuple(places), "resident": tuple(people), "news": news})

    def _leaves(self, name: str) -> Iterator[str]:
        inner = [each.name for each in self.place if each.inside == name]
        yield from (leaf for each in inner for leaf in self._leaves(each)) if inner else [name]


def _copy(person: Character, generation: int) -> Character:
    def numbered(name: str) -> str:
        return f"{name[:35]} {generation + 1}"

    follows = (person.name, *map(numbered, person.follows))
    return person.model_copy(update={"name": numbered(person.name), "follows": follows}) if generation else person
