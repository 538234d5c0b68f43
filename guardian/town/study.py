"""What the user asked of a town, how far it has got, and their visits to it."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from guardian.town.chronicle import Chronicle, Faculty
from guardian.town.scenario import Scenario
from policies.disclosure import Generated
from policies.values import Value

VisitKind = Literal["interview", "whisper"]


class Rehearsal(BaseModel):
    rule: list[Value] | None
    """None stands for the user's own values. They are looked up, so that no copy outlasts them."""
    users: list[str]


class Study(BaseModel):
    format: Literal[1] = 1
    scenario: Scenario
    seeds: list[int]
    without: Faculty | None = None
    trial: Rehearsal | None = None
    """Makes it a rehearsal."""

    def beginnings(self) -> list[Chronicle]:
        """For each seed a run without the rule, and then any with it."""
        arms = [[], self.trial.users] if self.trial else [list[str]()]
        return [
            Chronicle(scenario=self.scenario, seed=seed, without=self.without, rule_for=users)
            for seed in self.seeds
            for users in arms
        ]


class Progress(BaseModel):
    begun_at: datetime
    share: float = 0
    """From 0 to 1."""
    doing: str = ""
    seconds: float = 0
    seconds_left: int | None = None
    problem: str | None = None
    model: str | None = None
    is_recorded: bool = False
    """It is the shipped run, and has not lived on."""


class Visit(BaseModel):
    kind: VisitKind
    run: int
    resident: str
    minute: int
    words: str
    """The user's."""
    answer: Generated
    recalled: list[int]
