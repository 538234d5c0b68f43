"""Makes a day's plan, keeps it up with what the user says, and takes their edits."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date, time

from pydantic import TypeAdapter

from connectors.errors import InputError, UnavailableError
from guardian.clock import Clock
from guardian.companion.planning.commitments import Commitment, Commitments
from guardian.companion.planning.plan import Block, Plan, SavedPlan
from guardian.companion.planning.writing import PlanWriter
from guardian.models.generate import LoggedModel
from guardian.store import Store
from guardian.store.days import DayRecord
from guardian.store.lineage import ids_among, link
from guardian.store.memories import NewMemory
from guardian.understanding.commitments import quiet_hours_in
from policies.attention import FOCUS, NIGHT, READING_WINDOWS, Attention, Slot, arranged, attention_at
from policies.disclosure import Generated
from policies.memories import Memory
from policies.requests import is_an_aim
from policies.values import Hours

READING = "Read your feed"
_NOTHING_YET = "Tell Guardian what you want more of, or what is coming up, and it will plan with you."
_UNSUPPORTED = "The model wrote nothing that your words support."
_OVERTAKEN = "Your day has changed since its intentions were written. Plan it again for new ones."
_WINDOWS = TypeAdapter(list[Hours])


class Planner:
    def __init__(self, store: Store, model: LoggedModel, clock: Clock) -> None:
        self._store, self._model, self._clock = store, model, clock
        self._writer = PlanWriter(store, model, clock)
        self.commitments = Commitments(store, clock)

    def get(self, day: date) -> Plan:
        record, saved, commitments = self._store.days.get("plan", day), self._saved(day), self.commitments.on(day)
        blocks = [block for slot in saved.slots if (block := self.block_of(slot, day))]
        own = self._store.memories.by_ids([saved.own_intentions_id or ""])
        return Plan(
            date=day,
            made_at=record.made_at if record else None,
            intentions=None if own else self._store.outputs.generated(saved.log_id),
            commitments=[each.memory for each in commitments],
            note=saved.note,
            is_past=day < self._clock.today(),
            own_intentions=own[0] if own else None,
            blocks=blocks,
            reading_windows=_reading_windows(saved),
            quiet_hours=saved.quiet_hours,
            follow_ups=[each.memory for each in commitments if each.is_worth_asking_after],
            revisions=list(filter(None, map(self._store.outputs.generated, saved.revision_log_ids))),
        )

    def attention(self) -> Attention:
        saved = self._saved(self._clock.today())
        return attention_at(self._clock.local(), _reading_windows(saved), saved.quiet_hours)

    def has_material(self, day: date) -> bool:
        return bool(self._writer.material(day, self.commitments.on(day)))

    def make(self, day: date, *, by_schedule: bool = False) -> Plan:
        """Blocks that the user has edited stay."""
        with self.changing(day, by_schedule=by_schedule) as saved:
            if not saved.edited:
                saved.slots, saved.quiet_hours, saved.commitment_ids = self._usual_slots(day), self._quiet_hours(), []
            self._take_in(saved, day, self.commitments.on(day))
        self._write_intentions(day)
        self.write_next_steps(day)
        return self.get(day)

    def replan(self, said: Memory) -> Generated | None:
        """Mends the rest of today without the model, and says why. None if these words change nothing."""
        day = self._clock.today()
        if self._store.days.get("plan", day) is None:
            return None
        commitments, before = self.commitments.on(day), self._saved(day)
        if [each.memory.id for each in commitments] == before.commitment_ids:
            return None
        with self.changing(day) as saved:
            self._take_in(saved, day, commitments)
            dropped = set(before.commitment_ids) - set(saved.commitment_ids)
            if dropped and saved.log_id:
                saved.log_id, saved.note = None, _OVERTAKEN
            added = [each for each in commitments if each.memory.id not in before.commitment_ids]
            moved = [slot for slot in saved.slots if slot.kind == "reading" and slot not in before.slots]
            changes = [f"Because you said “{each.words}”, I added it to today's plan." for each in added]
            changes += ["I took what no longer stands out of today's plan."] if dropped else []
            changes += [f"Reading moves to {slot.start:%H:%M}." for slot in moved]
            inputs = [link("memory", each.id) for each in (said, *(each.memory for each in added))]
            why = self._model.say("replan", " ".join(changes) or "I put today's plan in order.", inputs)
            saved.revision_log_ids.append(why.log_id)
        return why

    def write_next_steps(self, day: date) -> None:
        """For the coming block, once."""
        now = self._time_on(day)
        coming = next((each for each in self._saved(day).slots if each.kind != "reading" and each.end > now), None)
        if coming is None or coming.steps_log_id is not None or not (block := self.block_of(coming, day)):
            return
        with suppress(UnavailableError):
            source = link("memory", coming.memory_id) if coming.memory_id else link("value", coming.value_id or "")
            steps = self._writer.next_steps(block.title, source)
            with self.changing(day) as saved:
                done = replace(coming, steps_log_id=steps.log_id if steps else "")
                saved.slots = [done if slot == coming else slot for slot in saved.slots]

    def usual_reading(self) -> list[Hours]:
        chosen = self._store.db.state("reading_windows")
        return _WINDOWS.validate_json(chosen) if chosen else list(READING_WINDOWS)

    def read_at(self, windows: Sequence[Hours]) -> None:
        """From today on."""
        today = self._clock.today()
        with self._store.db.transaction():
            self._store.db.set_state("reading_windows", _WINDOWS.dump_json(list(windows)).decode())
            for day in {today, *(each for each in self._store.days.latest("plan", 366) if each > today)}:
                with self.changing(day) as saved:
                    others = [slot for slot in saved.slots if slot.kind != "reading"]
                    saved.slots = arranged([*_reading_slots(windows), *others], self._time_on(day))

    @contextmanager
    def changing(self, day: date, *, by_schedule: bool = False) -> Iterator[SavedPlan]:
        if day < self._clock.today():
            raise InputError(cause=f"{day} is over.", fix="Plan today or a later day.")
        with self._store.db.transaction():
            saved = self._saved(day)
            yield saved
            self._store.days.save("plan", day, DayRecord(self._clock.now(), by_schedule, saved.model_dump_json()))

    def block_of(self, slot: Slot, day: date) -> Block | None:
        """None once its memory is forgotten, or its value removed."""
        title = READING if slot.kind == "reading" else None
        if value := self._store.values.get(slot.value_id) if slot.value_id else None:
            title = value.statement
        for memory in self._store.memories.by_ids([slot.memory_id] if slot.memory_id else []):
            commitment = self.commitments.stated_in(memory, day) if slot.kind == "commitment" else None
            title = commitment.words if commitment else memory.text
        steps = self._store.outputs.generated(slot.steps_log_id)
        return Block(slot.kind, slot.start, slot.end, title, slot.memory_id, steps) if title else None

    def _saved(self, day: date) -> SavedPlan:
        record = self._store.days.get("plan", day)
        return SavedPlan.model_validate_json(record.body) if record else SavedPlan()

    def _time_on(self, day: date) -> time:
        return self._clock.local().time() if day == self._clock.today() else time.min

    def _usual_slots(self, day: date) -> list[Slot]:
        """Reading, and half an hour for one of the user's aims. They take turns."""
        aims = [each for each in self._store.values.all() if each.guides_companion and is_an_aim(each.statement)]
        turn = [aims[day.toordinal() % len(aims)]] if aims else []
        focus = [Slot("focus", FOCUS.start, FOCUS.end, value_id=aim.id) for aim in turn]
        return [*_reading_slots(self.usual_reading()), *focus]

    def _quiet_hours(self) -> list[Hours]:
        stated = [quiet_hours_in(value.statement) for value in self._store.values.all() if not value.acts]
        return list(filter(None, stated)) or [NIGHT]

    def _take_in(self, saved: SavedPlan, day: date, commitments: Sequence[Commitment]) -> None:
        ids = [each.memory.id for each in commitments]
        kept = [slot for slot in saved.slots if slot.kind != "commitment" or slot.memory_id in ids]
        new = [
            Slot("commitment", each.hours.start, each.hours.end, each.memory.id)
            for each in commitments
            if each.hours and each.memory.id not in saved.commitment_ids
        ]
        saved.slots, saved.commitment_ids = arranged([*kept, *new], self._time_on(day)), ids

    def _write_intentions(self, day: date) -> None:
        material = self._writer.material(day, self.commitments.on(day))
        try:
            written = self._writer.intentions(material) if material else None
            note = _UNSUPPORTED if material else _NOTHING_YET
        except UnavailableError as error:
            written, note = None, str(error)
        with self.changing(day) as saved:
            saved.note = None if written else note
            if written:
                self._remember(written, day, in_place_of=saved.log_id)
                saved.log_id = written.log_id

    def _remember(self, intentions: Generated, day: date, in_place_of: str | None) -> None:
        """Dated to its own day, which its "today" means."""
        memories = self._store.memories
        if in_place_of and (old := ids_among(self._store.lineage.children(link("output", in_place_of)), "memory")):
            memories.delete(old)
        at = max(self._clock.now(), self._clock.span(day)[0])
        memories.add(NewMemory("plan", intentions.text, at, log_id=intentions.log_id))


def _reading_slots(windows: Sequence[Hours]) -> list[Slot]:
    return [Slot("reading", window.start, window.end) for window in windows]


def _reading_windows(saved: SavedPlan) -> list[Hours]:
    return [Hours(slot.start, slot.end) for slot in saved.slots if slot.kind == "reading"]
