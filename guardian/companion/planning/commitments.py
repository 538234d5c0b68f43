"""What the user has said falls on a day, and has not called off since."""

from dataclasses import dataclass
from datetime import date, timedelta

from guardian.clock import Clock
from guardian.store import Store
from guardian.understanding.commitments import (
    calls_off,
    hours_in,
    is_cancellation,
    looks_back_on,
    may_bear_on_a_day,
    recurs,
    retold,
    sentence_for,
)
from policies.memories import Memory
from policies.questions import stands_as_fact
from policies.values import Hours

_LOOK_BACK = timedelta(days=90)
_ASKED_AFTER_FOR = timedelta(days=2)
_WORTH_ASKING_AFTER = 5


@dataclass(frozen=True)
class Commitment:
    memory: Memory
    day: date
    words: str
    """The sentence, with "tomorrow" as it stands on that day."""
    hours: Hours | None
    recurs: bool

    @property
    def is_worth_asking_after(self) -> bool:
        return self.memory.importance >= _WORTH_ASKING_AFTER and not self.recurs

    def question(self, clock: Clock) -> str:
        said = clock.local(self.memory.at)
        when = "Earlier" if said.date() == clock.today() else f"On {said:%A} {said.day} {said:%B}"
        return f"{when} you told me: “{sentence_for(self.memory.text, said, self.day)}” How did it go?"


class Commitments:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store, self._clock = store, clock

    def on(self, day: date) -> list[Commitment]:
        """In the order said. Imported text plans nothing: it may not be the user's own."""
        start, end = self._clock.span(day)
        texts = self._store.memories.texts_between(start - _LOOK_BACK, end, kinds=("chat", "note"))
        said = self._store.memories.by_ids(each for each, text in texts.items() if may_bear_on_a_day(text))
        found: list[Commitment] = []
        for memory in (each for each in said if each.is_users_own and not each.is_imported):
            found = [each for each in found if not calls_off(memory.text, each.words)]
            if commitment := self.stated_in(memory, day):
                found = [*(each for each in found if each.words != commitment.words), commitment]
        return found

    def stated_in(self, memory: Memory, day: date) -> Commitment | None:
        said = self._clock.local(memory.at)
        sentence = sentence_for(memory.text, said, day)
        if sentence is None or is_cancellation(sentence):
            return None
        return Commitment(
            memory, day, retold(sentence, said.date(), day), hours_in(sentence, said), recurs(sentence, said)
        )

    def word_of(self, title: str, day: date, source: Memory | None) -> Memory | None:
        """The latest that the user has said of it, on its day or since."""
        start, end = self._clock.span(day)
        said = self._store.memories.between(start, end + _ASKED_AFTER_FOR, kinds=("chat", "note"))
        later = [each for each in said if stands_as_fact(each) and (not source or int(each.id) > int(source.id))]
        return next((each for each in reversed(later) if looks_back_on(each.text, title)), None)

    def to_ask_after(self) -> list[Commitment]:
        """Those that are lately over, and of which the user has said nothing. Latest first."""
        now = self._clock.local()
        days = [now.date() - timedelta(days=back) for back in range(_ASKED_AFTER_FOR.days + 1)]
        return [
            each
            for day in days
            for each in self.on(day)
            if each.is_worth_asking_after
            and (day < now.date() or (each.hours and each.hours.end <= now.time()))
            and not self.word_of(each.words, day, each.memory)
        ]
