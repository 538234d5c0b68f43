"""What a message of the user's was understood to mean. It holds places in the text, and no words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

TellingAct = Literal["tell", "went", "hearsay", "fact", "changed", "ended", "aim", "manner"]
PlanningAct = Literal["plan", "remind", "move", "cancel", "stop", "rename"]
Talking = Literal["recall", "ask", "advise", "write"]
LookingUp = Literal[
    "agenda", "noticed", "profile", "values", "missed", "find", "why", "unanswered", "loudest", "identity", "abilities"
]
Requesting = Literal["wish", "unmute", "pause", "resume", "extend", "except", "reading", "forget"]
Beyond = Literal["errand", "toot", "save"]
Answering = Literal["yes", "no", "undo", "pick"]
Act = Literal["chat", TellingAct, PlanningAct, Talking, LookingUp, Requesting, Beyond, Answering]
"""docs/understanding.md says what each means."""
Role = Literal["what", "when", "was", "lead", "old", "topic", "who", "value"]

TELLING: tuple[Act, ...] = get_args(TellingAct)
PLANNING: tuple[Act, ...] = get_args(PlanningAct)
TALKING: tuple[Act, ...] = get_args(Talking)
REQUESTING: tuple[Act, ...] = get_args(Requesting)
SURE = 0.6
"""Below this chance, Guardian asks before it changes a commitment."""
LIKELY = 0.45
"""Below this, a request is not offered, and a question about the record is left to the model."""
POSSIBLE = 0.15
"""An act with this chance is not ruled out."""


@dataclass(frozen=True)
class Slot:
    role: Role
    start: int
    end: int


@dataclass(frozen=True)
class Clause:
    act: Act
    start: int
    end: int
    detail: str = ""
    """A fact's attribute, the half of the day that a bare hour means, which one is picked, or what `why` asks of."""
    slots: tuple[Slot, ...] = ()
    chances: dict[Act, float] = field(default_factory=dict, compare=False)
    """Of each act that is not ruled out."""

    def words(self, text: str) -> str:
        return text[self.start : self.end]

    def said(self, role: Role, text: str) -> str:
        return " ".join(text[each.start : each.end] for each in self.slots if each.role == role)

    def chance(self, *acts: Act) -> float:
        return sum(self.chances.get(act, 0.0) for act in acts)


_WEIGHTS: dict[Act, int] = {"changed": 7, "ended": 7, "fact": 5, "plan": 5, "went": 5, "aim": 5, "remind": 3, "tell": 3}
_STATES = {*TELLING, *PLANNING} - {"manner"}


def tells_something(clauses: Sequence[Clause]) -> bool:
    return any(each.act in _STATES for each in clauses)


def may_ask_who_it_is(clause: Clause) -> bool:
    """In doubt it does: the honest answer costs little. But to ask for advice is to ask about oneself."""
    return clause.chance("identity") >= 2 * POSSIBLE and clause.act != "advise"


def importance_by(clauses: Sequence[Clause], by_its_words: int) -> int:
    if not tells_something(clauses):
        return min(by_its_words, 2)
    return max(by_its_words, *(_WEIGHTS.get(each.act, 0) for each in clauses))
