"""Makes a day's plan around its commitments."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, time

from pydantic import TypeAdapter

from connectors.errors import InputError, UnavailableError
from guardian.clock import Clock
from guardian.companion.aims import Aims
from guardian.companion.commitments.book import Commitments, sources_of
from guardian.companion.commitments.outcomes import is_worth_asking_after
from guardian.companion.planning.plan import Block, Plan, Planned, SavedPlan
from guardian.mind.planning import Concern, Material, Planning
from guardian.store import Store
from guardian.store.days import DayRecord
from guardian.store.lineage import link
from policies.attention import FOCUS, NIGHT, READING_WINDOWS, Attention, BareBlock, arranged, attention_at
from policies.commitments import Commitment, Occurrence
from policies.disclosure import Generated
from policies.values import Hours

READING = "Read your feed"
_NOTHING_YET = "Tell Guardian what you want more of, or what is coming up, and it will plan with you."
_UNSUPPORTED = "The model wrote nothing that your words support."
_OVERTAKEN = "Your day has changed since its intentions were written. Plan it again for new ones."
_WINDOWS = TypeAdapter(list[Hours])


class Planner:
    def __init__(self, store: Store, book: Commitments, aims: Aims, planning: Planning, clock: Clock) -> None:
        self._store, self._book, self._aims, self._planning, self._clock = store, book, aims, planning, clock

    def get(self, day: date) -> Plan:
        record, saved, commitments = self._store.days.get("plan", day), self._saved(day), self._book.on(day)
        slots = _laid_out(saved, commitments, day)
        own = self._store.memories.by_ids([saved.own_intentions_id or ""])
        is_overtaken = saved.log_id and not set(saved.written_for) <= {each.commitment.uid for each in commitments}
        return Plan(
            date=day,
            made_at=record.made_at if record else None,
            intentions=None if own or is_overtaken else self._store.outputs.generated(saved.log_id),
            commitments=list(map(_planned, commitments)),
            note=_OVERTAKEN if is_overtaken else saved.note,
            is_past=day < self._clock.today(),
            own_intentions=own[0] if own else None,
            blocks=[block for slot in slots if (block := self.block_of(slot, saved))],
            reading_windows=_reading_windows(slots),
            quiet_hours=saved.quiet_hours,
            follow_ups=[_planned(each) for each in commitments if is_worth_asking_after(each)],
            revisions=list(filter(None, map(self._store.outputs.generated, saved.revision_log_ids))),
        )

    def attention(self) -> Attention:
        today = self._clock.today()
        saved = self._saved(today)
        slots = _laid_out(saved, self._book.on(today), today) if saved.slots else []
        return attention_at(self._clock.local(), _reading_windows(slots), saved.quiet_hours)

    def has_material(self, day: date) -> bool:
        return bool(self._material(day)[0])

    def make(self, day: date, *, by_schedule: bool = False) -> Plan:
        """Blocks that the user has edited stay."""
        with self.changing(day, by_schedule=by_schedule) as saved:
            if not saved.edited:
                saved.slots, saved.quiet_hours = self._usual_slots(day), self._aims.quiet_hours() or [NIGHT]
        self._write_intentions(day)
        self.write_next_steps(day)
        return self.get(day)

    def explain(self, changed: Sequence[Commitment], why: Generated) -> None:
        """To each plan that has been made, and on whose day any of these versions falls."""
        for day in self._made_from_today():
            if any(any(each.occurrences(day, day, self._clock.zone)) for each in changed):
                with self.changing(day) as saved:
                    saved.revision_log_ids.append(why.log_id)

    def write_next_steps(self, day: date) -> None:
        """For the coming block, once."""
        now = self._clock.local().time() if day == self._clock.today() else time.min
        saved = self._saved(day)
        ahead = (each for each in _laid_out(saved, self._book.on(day), day) if each.end > now)
        coming = next((each for each in ahead if each.kind != "reading" and self._sources(each)), None)
        if coming is None or _key(coming) in saved.steps or not (block := self.block_of(coming, saved)):
            return
        with suppress(UnavailableError):
            steps = self._planning.next_step(Concern(block.title, self._sources(coming)))
            with self.changing(day) as saved:
                saved.steps[_key(coming)] = steps.log_id if steps else ""

    def usual_reading(self) -> list[Hours]:
        chosen = self._store.db.state("reading_windows")
        return _WINDOWS.validate_json(chosen) if chosen else list(READING_WINDOWS)

    def read_at(self, windows: Sequence[Hours]) -> None:
        """From today on."""
        with self._store.db.transaction():
            self._store.db.set_state("reading_windows", _WINDOWS.dump_json(list(windows)).decode())
            for day in {self._clock.today(), *self._made_from_today()}:
                with self.changing(day) as saved:
                    saved.slots = [*_reading_slots(windows), *(slot for slot in saved.slots if slot.kind != "reading")]

    @contextmanager
    def changing(self, day: date, *, by_schedule: bool = False) -> Iterator[SavedPlan]:
        if day < self._clock.today():
            raise InputError(cause=f"{day} is over.", fix="Plan today or a later day.")
        with self._store.db.transaction():
            saved = self._saved(day)
            yield saved
            self._store.days.save("plan", day, DayRecord(self._clock.now(), by_schedule, saved.model_dump_json()))

    def block_of(self, slot: BareBlock, saved: SavedPlan) -> Block | None:
        """None once its memory is forgotten, or its value removed."""
        title = READING if slot.kind == "reading" else None
        if slot.uid:
            title = self._book.get(slot.uid).title
        elif value := self._store.values.get(slot.value_id) if slot.value_id else None:
            title = value.statement
        elif slot.memory_id:
            title = next((each.text for each in self._store.memories.by_ids([slot.memory_id])), None)
        steps = self._store.outputs.generated(saved.steps.get(_key(slot)))
        return Block(slot.kind, slot.start, slot.end, title, slot.memory_id, steps, slot.uid) if title else None

    def _saved(self, day: date) -> SavedPlan:
        record = self._store.days.get("plan", day)
        return SavedPlan.model_validate_json(record.body) if record else SavedPlan()

    def _made_from_today(self) -> list[date]:
        return [each for each in self._store.days.latest("plan", 366) if each >= self._clock.today()]

    def _usual_slots(self, day: date) -> list[BareBlock]:
        """Reading, and half an hour for one of the user's aims. They take turns."""
        aims = self._aims.for_life()
        turn = [aims[day.toordinal() % len(aims)]] if aims else []
        focus = [BareBlock("focus", FOCUS.start, FOCUS.end, value_id=aim.id) for aim in turn]
        return [*_reading_slots(self.usual_reading()), *focus]

    def _sources(self, slot: BareBlock) -> list[str]:
        """None for a reminder, which is a step already, or an imported event, whose title anyone may have written."""
        if slot.uid:
            whole = self._book.get(slot.uid)
            return [] if whole.is_reminder or whole.source == "import" else sources_of(whole)
        return [link("memory", slot.memory_id) if slot.memory_id else link("value", slot.value_id or "")]

    def _material(self, day: date) -> tuple[Material, list[str]]:
        """With the uids of its commitments. An imported one is left out: anyone may have written its title."""
        own = [each.commitment for each in self._book.on(day) if each.commitment.source != "import"]
        raising = (each for each in self._store.values.all() if each.reading.action == "raise")
        # A followed story is no aim, and its sentence has posters' words.
        wanted = [*self._aims.guiding(), *(each for each in raising if not each.reading.examples)]
        aims = [Concern(each.statement, [link("value", each.id)]) for each in wanted]
        material = self._planning.material(day, [Concern(each.title, sources_of(each)) for each in own], aims)
        return material, [each.uid for each in own]

    def _write_intentions(self, day: date) -> None:
        material, uids = self._material(day)
        try:
            written = self._planning.intentions(material, day, self._saved(day).log_id) if material else None
            note = _UNSUPPORTED if material else _NOTHING_YET
        except UnavailableError as error:
            written, note = None, str(error)
        with self.changing(day) as saved:
            saved.note = None if written else note
            if written:
                saved.log_id, saved.written_for = written.log_id, uids


def _reading_slots(windows: Sequence[Hours]) -> list[BareBlock]:
    return [BareBlock("reading", window.start, window.end) for window in windows]


def _reading_windows(slots: Sequence[BareBlock]) -> list[Hours]:
    return [Hours(slot.start, slot.end) for slot in slots if slot.kind == "reading"]


def _laid_out(saved: SavedPlan, commitments: Sequence[Occurrence], day: date) -> list[BareBlock]:
    timed = [
        BareBlock(
            "commitment",
            each.start.time(),
            each.end.time() if each.end.date() == day else time(23, 59),
            each.commitment.memory_id,
            uid=each.commitment.uid,
        )
        for each in commitments
        if each.start and each.end and each.day == day
    ]
    return arranged([*timed, *saved.slots])


def _planned(occurrence: Occurrence) -> Planned:
    whole, start, end = occurrence.commitment, occurrence.start, occurrence.end
    starts, ends = (each.time() if each else None for each in (start, end))
    return Planned(whole.uid, whole.title, starts, ends, whole.words or whole.title, whole.memory_id)


def _key(slot: BareBlock) -> str:
    return slot.uid or (link("memory", slot.memory_id) if slot.memory_id else link("value", slot.value_id or ""))
