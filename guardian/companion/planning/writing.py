"""The two things that the model writes for a plan: the day's intentions, and the next steps for a block."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from guardian.clock import Clock
from guardian.companion.aims import Aims
from guardian.companion.commitments.book import sources_of
from guardian.companion.drift import is_a_question_of_drift
from guardian.companion.grounding import invented_detail
from guardian.models.generate import LoggedModel, Request
from guardian.models.prompting import Message, render
from guardian.store import Store
from guardian.store.lineage import link
from policies.commitments import Occurrence
from policies.disclosure import Generated
from policies.memories import Memory
from policies.values import Value

_MOST_COMMITMENTS = 4


@dataclass(frozen=True)
class Material:
    commitments: Sequence[Occurrence]
    insights: Sequence[Memory]
    values: Sequence[Value]

    def __bool__(self) -> bool:
        return bool(self.commitments or self.insights or self.values)


class PlanWriter:
    def __init__(self, store: Store, aims: Aims, model: LoggedModel, clock: Clock) -> None:
        self._store, self._aims, self._model, self._clock = store, aims, model, clock

    def material(self, day: date, commitments: Sequence[Occurrence]) -> Material:
        start, end = self._clock.span(day)
        recent = self._store.memories.between(start - timedelta(days=1), end, kinds=["reflection"])
        insights = [each for each in recent if not is_a_question_of_drift(each)]
        wanted = [*self._aims.guiding(), *(each for each in self._store.values.all() if each.reading.action == "raise")]
        commitments = [each for each in commitments if each.commitment.source != "import"]  # Anyone may send an event.
        # One value a day, in turn. Given them all, a small model lists them all, every day.
        todays = [wanted[day.toordinal() % len(wanted)]] if wanted else []
        return Material(commitments[-_MOST_COMMITMENTS:], insights[-1:], todays)

    def intentions(self, material: Material) -> Generated | None:
        inputs = [source for each in material.commitments for source in sources_of(each.commitment)]
        inputs += [link("memory", each.id) for each in material.insights]
        inputs += [link("value", each.id) for each in material.values]
        return self._write("plan", render("plan", **vars(material)), inputs)

    def next_steps(self, title: str, sources: list[str]) -> Generated | None:
        return self._write("next steps", render("next_steps", title=title), sources)

    def _write(self, purpose: str, prompt: str, inputs: list[str]) -> Generated | None:
        request = Request(purpose, [Message("user", prompt)], inputs, max_tokens=70, max_sentences=1)
        return self._model.write(request, lambda text: invented_detail(text, [prompt]))
