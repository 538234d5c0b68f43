"""How a planned thing went. Guardian knows only what the user has told it."""

from datetime import date, timedelta

from guardian.clock import Clock
from guardian.companion.commitments.book import Commitments
from guardian.store import Store
from policies.commitments import Occurrence
from policies.memories import Memory, importance_of
from policies.words import stems

_ASKED_AFTER_FOR = timedelta(days=2)
_WORTH_ASKING_AFTER = 5


class Outcomes:
    def __init__(self, store: Store, book: Commitments, clock: Clock) -> None:
        self._store, self._book, self._clock = store, book, clock

    def word_of(self, title: str, day: date, since_memory: str | None = None) -> Memory | None:
        """The latest that the user has told of it, on its day or since."""
        start, end = self._clock.span(day)
        for said in reversed(self._store.memories.between(start, end + _ASKED_AFTER_FOR, kinds=("chat", "note"))):
            if said.stands and int(said.id) > int(since_memory or 0) and stems(title) & stems(said.text):
                told = [each for each in self._store.meanings.of(said.id) or () if each.act == "went"]
                if any(stems(title) & stems(each.words(said.text)) for each in told):
                    return said
        return None

    def to_ask_after(self) -> list[Occurrence]:
        """Those that are lately over, and of which the user has said nothing. Latest first."""
        now = self._clock.local()
        return [
            each
            for each in reversed(self._book.on(now.date() - _ASKED_AFTER_FOR, now.date()))
            if is_worth_asking_after(each)
            and each.is_over(now)
            and not self.word_of(each.commitment.title, each.day, each.commitment.memory_id)
        ]

    def question(self, occurrence: Occurrence) -> str:
        """In the user's words, while those still say when it was."""
        whole, today = occurrence.commitment, self._clock.today()
        for memory in self._store.memories.by_ids([whole.memory_id or ""]):
            if whole.words and len(self._store.commitments.versions(whole.uid)) == 1:
                said = self._clock.local(memory.at)
                when = "Earlier" if said.date() == today else f"On {said:%A} {said.day} {said:%B}"
                return f"{when} you told me: “{whole.words}” How did it go?"
        when = "today" if occurrence.day == today else f"on {occurrence.day:%A}"
        return f"You had “{whole.title}” {when}. How did it go?"


def is_worth_asking_after(occurrence: Occurrence) -> bool:
    whole = occurrence.commitment
    is_an_event = not (whole.timing.rule or whole.is_reminder)
    return is_an_event and bool(whole.memory_id) and importance_of("chat", whole.words) >= _WORTH_ASKING_AFTER
