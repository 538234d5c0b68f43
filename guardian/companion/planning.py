"""A day's plan: what the user has said falls on that day, and a few words on how to meet it."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from pydantic import BaseModel

from connectors.errors import InputError, UnavailableError
from guardian.clock import Clock
from guardian.companion.grounding import invented_detail
from guardian.models.generate import LoggedModel, Request
from guardian.models.prompting import Message, render
from guardian.store import Store
from guardian.store.days import DayRecord
from guardian.store.lineage import link
from policies.commitments import looks_ahead_to, retold
from policies.disclosure import Generated
from policies.memories import Memory

_LOOK_BACK = timedelta(days=90)
_MOST_OF_EACH = 4
_NOTHING_YET = "Tell Guardian what you want more of, or what is coming up, and it will plan with you."


@dataclass(frozen=True)
class Plan:
    date: date
    made_at: datetime | None
    """None while the plan has not been made."""
    intentions: Generated | None
    commitments: list[Memory]
    note: str | None
    """Why there are no intentions."""
    is_past: bool


class _Saved(BaseModel):
    log_id: str | None = None
    note: str | None = None


class Planner:
    def __init__(self, store: Store, model: LoggedModel, clock: Clock) -> None:
        self._store, self._model, self._clock = store, model, clock

    def get(self, day: date) -> Plan:
        record = self._store.days.get("plan", day)
        saved = _Saved.model_validate_json(record.body) if record else _Saved()
        intentions = self._store.outputs.generated(saved.log_id)
        made_at = record.made_at if record else None
        return Plan(day, made_at, intentions, self._commitments(day), saved.note, is_past=day < self._clock.today())

    def make(self, day: date, *, by_schedule: bool = False) -> Plan:
        if day < self._clock.today():
            raise InputError(cause=f"{day} is over.", fix="Plan today or a later day.")
        try:
            saved = self._write(day)
        except UnavailableError as error:
            earlier = self.get(day).intentions
            saved = _Saved(log_id=earlier.log_id if earlier else None, note=str(error))
        # With nothing to plan from yet, the schedule's turn is still to come.
        by_schedule = by_schedule and saved.note != _NOTHING_YET
        self._store.days.save("plan", day, DayRecord(self._clock.now(), by_schedule, saved.model_dump_json()))
        return self.get(day)

    def _commitments(self, day: date) -> list[Memory]:
        start, end = self._clock.span(day)
        said = self._store.memories.between(start - _LOOK_BACK, end, kinds=("chat", "note"))
        return [
            each
            for each in said
            if each.is_users_own and looks_ahead_to(each.text, self._clock.local(each.at).date(), day)
        ]

    def _write(self, day: date) -> _Saved:
        start, end = self._clock.span(day)
        commitments = self._commitments(day)[-_MOST_OF_EACH:]
        insights = self._store.memories.between(start - timedelta(days=1), end, kinds=["reflection"])[-2:]
        wanted = [
            value for value in self._store.values.all() if value.guides_companion or value.reading.action == "raise"
        ]
        values = wanted[-_MOST_OF_EACH:]
        if not (commitments or insights or values):
            return _Saved(note=_NOTHING_YET)
        due = [retold(each.text, self._clock.local(each.at).date(), day) for each in commitments]
        prompt = render("plan", day=day, commitments=due, insights=insights, values=values)
        inputs = [link("memory", each.id) for each in commitments + insights] + [
            link("value", each.id) for each in values
        ]
        request = Request("plan", [Message("user", prompt)], inputs, max_tokens=120, max_sentences=3)
        written = self._model.write(request, lambda text: invented_detail(text, [prompt]))
        return (
            _Saved(log_id=written.log_id)
            if written
            else _Saved(note="The model wrote nothing that your words support.")
        )
