"""All that has happened in one run. It is the town's whole state: minds and verdicts are worked out from it."""

from typing import Any, Literal

from pydantic import BaseModel

from guardian.town.scenario import Scenario
from policies.disclosure import Disclosure, Generated

Faculty = Literal["memory", "planning", "reflection"]
Origin = Literal["start", "heard", "read", "saw", "said", "answered", "plan", "reflection", "whisper"]
_AS_RECALLED: dict[Origin, str] = {
    "heard": "{other} told me: “{text}”",
    "read": "{other} posted: “{text}”",
    "said": "I said to {other}: “{text}”",
    "answered": "I answered {other}: “{text}”",
    "plan": "My aim for the day: {text}",
}
EVERYONE = "my followers"


class Worded(BaseModel):
    """Both are None where the words are the scenario's, the user's or code's."""

    log_id: str | None = None
    disclosure: Disclosure | None = None


def as_in(written: Generated | Worded | None) -> dict[str, Any]:
    return {"log_id": written.log_id, "disclosure": written.disclosure} if written else {}


class Recollection(Worded):
    """One entry of a resident's memory stream."""

    id: int
    minute: int
    origin: Origin
    text: str
    importance: int
    other: str | None = None
    """Who said it, or to whom it was said."""
    subject: int
    """The id of the first memory, anyone's, of which this is a retelling."""
    cites: list[int] = []

    @property
    def as_recalled(self) -> str:
        return _AS_RECALLED.get(self.origin, "{text}").format(other=self.other, text=self.text)


class ResidentBlock(BaseModel):
    part: str
    place: str
    doing: str


class ResidentPlan(Worded):
    minute: int
    """A later one on the same day takes its place from then on."""
    aim: str
    blocks: list[ResidentBlock]
    weighed: list[int] = []
    """The subjects that it was made in view of."""


class Stay(Worded):
    leaves: int
    """When they set off from the stay before."""
    arrives: int
    place: str
    thing: str | None
    doing: str


class Testimony(Worded):
    text: str
    says_yes: bool
    recalled: list[int]


class Life(BaseModel):
    plans: list[ResidentPlan] = []
    stays: list[Stay] = []
    memories: list[Recollection] = []
    answers: list[Testimony | None] = []
    """At the end, one for each piece of news. None where the model gave none that could be used."""
    calls_by_day: dict[int, int] = {}
    read_up_to: int = 0
    """The number of the town's posts when they last looked."""


class Line(BaseModel):
    speaker: str
    text: str


class Talk(Worded):
    minute: int
    place: str
    teller: str
    listener: str
    lines: list[Line]


class TownPost(Worded):
    id: int
    """Its place on the timeline, from 0."""
    minute: int
    author: str
    text: str
    importance: int
    subject: int
    read_by: list[str] = []
    folded_for: list[str] = []
    raised_for: list[str] = []


class Chronicle(BaseModel):
    scenario: Scenario
    seed: int
    without: Faculty | None = None
    rule_for: list[str] = []
    """The residents whose timelines the rule acts on."""
    steps: int = 0
    minute: int = 0
    lives: dict[str, Life] = {}
    talks: list[Talk] = []
    posts: list[TownPost] = []
    memories: int = 0
    whispers_heard: int = 0
    model_calls: int = 0
    retried: int = 0
    gave_up: int = 0
    """Times that no try could be used, and the resident carried on."""
