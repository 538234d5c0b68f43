"""One resident: a life in the chronicle, and the shared mind that recalls, plans and reflects on it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from guardian.mind import Identity, Mind
from guardian.models.generate import Request
from guardian.settings import MemorySettings
from guardian.store import Store
from guardian.store.memories import NewMemory
from guardian.store.posts import text_hash
from guardian.town.chronicle import Life, Origin, Recollection, Stay, Worded, as_in
from guardian.town.hours import midnight_before, moment_of
from guardian.town.narrator import MOST_TRIES, Fiction
from guardian.town.scenario import Character
from guardian.town.world import World
from policies.disclosure import Generated
from policies.memories import Memory, MemoryKind
from policies.words import stems

CALLS_A_DAY = 12
WORTH_TELLING, A_REMARK = 5, 2
_KINDS: dict[Origin, MemoryKind] = {
    "saw": "observation",
    "said": "reply",
    "answered": "reply",
    "plan": "plan",
    "reflection": "reflection",
}
_PERCEIVED: tuple[Origin, ...] = ("heard", "read", "saw", "answered")
_TO_TALK_OF: tuple[Origin, ...] = ("start", "heard", "read", "plan", "whisper")
_KEPT_IN_MIND = 12
_SMALL_TALK = 2


class Resident:
    def __init__(self, person: Character, world: World) -> None:
        self.person, self.name, self._world = person, person.name, world
        self.life = world.chronicle.lives.setdefault(person.name, Life())
        self.about = f"I am {person.name}. {person.about}"

    @property
    def stay(self) -> Stay:
        return self.life.stays[-1]

    @property
    def today(self) -> list[Recollection]:
        return [each for each in self.life.memories if each.minute >= midnight_before(self._world.minute)]

    @property
    def has_calls_left(self) -> bool:
        """The interviews at the end have their share set aside."""
        set_aside = -(-len(self._world.scenario.news) * MOST_TRIES // self._world.scenario.days)
        return self.life.calls_by_day.get(self._world.day, 0) + MOST_TRIES <= CALLS_A_DAY - set_aside

    def remember(
        self,
        origin: Origin,
        text: str,
        importance: int,
        *,
        other: str | None = None,
        subject: int | None = None,
        written: Generated | Worded | None = None,
        cites: Sequence[int] = (),
    ) -> None:
        chronicle = self._world.chronicle
        number = new_id(self._world)
        if chronicle.without != "memory" or origin not in _PERCEIVED:
            given = {"origin": origin, "text": text, "importance": importance, "other": other, "cites": cites}
            self.life.memories.append(
                Recollection(id=number, minute=chronicle.minute, subject=subject or number, **given | as_in(written))
            )

    def mind(self, *, to_search: bool = False) -> Mind:
        """Opened anew each time, or a large town would run out of files. Only a search needs the vectors."""
        world = self._world
        store = Store(world.scratch / text_hash(self.name), world.clock.now)
        known = store.memories.last_id()
        with store.db.transaction():
            for each in (each for each in self.life.memories if each.id > known):
                new = NewMemory(
                    _KINDS.get(each.origin, "note"),
                    each.as_recalled,
                    moment_of(each.minute),
                    importance=each.importance,
                )
                store.memories.add(new, str(each.id))
        identity = Identity(lambda memory: memory.tells, self.about)
        mind = Mind(identity, store, world.clock, self, Fiction(), world.models, MemorySettings())
        if to_search:
            store.work.finish(mind.index.add(store.work.waiting("index", len(self.life.memories))))
        return mind

    def own(self, memories: Iterable[Memory]) -> list[Recollection]:
        by_id = {str(each.id): each for each in self.life.memories}
        return [by_id[each.id] for each in memories]

    def on_mind(self) -> list[Recollection]:
        """One memory of each subject, the weightiest first. What they have told today weighs less each time."""
        topics = {str(each.id) for each in self.life.memories if each.origin in _TO_TALK_OF}
        found = self.own(self.mind().retriever.uppermost(lambda each: each.id in topics, _KEPT_IN_MIND))
        best = {each.subject: each for each in reversed(found)}
        told = Counter(each.subject for each in self.today if each.origin == "said")
        ranked = [each for each in found if best[each.subject] is each]
        return sorted(ranked, key=lambda each: (each.importance < WORTH_TELLING, told[each.subject]))

    def knows_of(self, subject: int) -> bool:
        return any(each.subject == subject for each in self.life.memories)

    def prepare(self) -> None:
        self._world.narrator.prepare()

    def write(self, request: Request, fault_in: Callable[[str], str | None]) -> Generated | None:
        """Their mind's way to the model, so that each call counts against their day."""
        chronicle, day = self._world.chronicle, self._world.day
        written, tries = self._world.narrator.write_counting(request, fault_in)
        self.life.calls_by_day[day] = self.life.calls_by_day.get(day, 0) + tries
        chronicle.model_calls += tries
        chronicle.retried += tries - 1
        chronicle.gave_up += written is None
        return written


def new_id(world: World) -> int:
    world.chronicle.memories += 1
    return world.chronicle.memories


def as_passed_on(topic: Recollection, words: str, world: World) -> tuple[int, int]:
    """The importance and subject of words, for their hearer. News loses a little weight with each telling."""
    if len(stems(words) & stems(topic.text)) < 2:
        return _SMALL_TALK, new_id(world)
    return max(topic.importance - 1, _SMALL_TALK), topic.subject
