"""One run, as a list of steps. A chronicle that was saved between two of them goes on from there."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from guardian.town.chronicle import Chronicle
from guardian.town.hours import BEDTIME, DAY, HOMING, STEP, WAKING, in_words
from guardian.town.interviews import ask_whether
from guardian.town.meetings import hold_meetings
from guardian.town.resident import Resident
from guardian.town.routine import Routine
from guardian.town.rule import Rule
from guardian.town.scenario import Scenario
from guardian.town.timeline import Timeline
from guardian.town.world import World

OWN_NEWS = 9
"""The importance of what a resident starts with, and of what their inner voice says."""
_HALF_HOURS = range(WAKING + STEP, HOMING + STEP, STEP)
# How long each usually takes for one resident, beside a plan.
_A_HALF_HOUR, _A_REFLECTION, _AN_INTERVIEW = 0.07, 0.5, 0.5

Whisper = tuple[str, str]
"""A resident's name, and the words."""


@dataclass(frozen=True)
class Step:
    minute: int
    effort: float
    label: str
    take: Callable[[], None]


def lengthen(chronicle: Chronicle, scenario: Scenario, *, interviews: bool) -> None:
    """A run that is done goes on into the scenario's further days, and its interviews move to their end."""
    if chronicle.scenario.days < scenario.days:
        chronicle.scenario = scenario
        chronicle.steps -= len(scenario.resident) * interviews
        for life in chronicle.lives.values():
            life.answers = []


class Simulation:
    def __init__(
        self, world: World, rule: Rule, whispers: Callable[[], Sequence[Whisper]], *, interviews: bool
    ) -> None:
        self._world, self._whispers = world, whispers
        self._residents = {each.name: Resident(each, world) for each in world.scenario.resident}
        self._routine, self._timeline = Routine(world), Timeline(world, rule)
        self._steps = [Step(WAKING - STEP, 0, "The town wakes", self._begin)]
        self._steps += [step for day in range(world.scenario.days) for step in self._day(day * DAY)]
        self._steps += self._interviews() if interviews else []

    def steps(self) -> Iterator[tuple[float, str]]:
        """Before each, yields the share of the run that is done, and what comes next. The chronicle is whole then."""
        chronicle, whole = self._world.chronicle, sum(each.effort for each in self._steps)
        done = sum(each.effort for each in self._steps[: chronicle.steps])
        for step in self._steps[chronicle.steps :]:
            yield done / whole, step.label
            chronicle.minute = step.minute
            step.take()
            chronicle.steps, done = chronicle.steps + 1, done + step.effort

    def _day(self, midnight: int) -> Iterator[Step]:
        everyone, morning, night = self._residents.values(), midnight + WAKING, midnight + BEDTIME
        for each in everyone:
            yield Step(morning, 1, f"{in_words(morning)}: {each.name} plans the day", partial(self._wake, each))
        for minute in (midnight + each for each in _HALF_HOURS):
            yield Step(minute, _A_HALF_HOUR * len(everyone), in_words(minute), self._half_hour)
        for each in everyone:
            label = f"{in_words(night)}: {each.name} reflects"
            yield Step(night, _A_REFLECTION, label, partial(self._routine.reflect, each))

    def _interviews(self) -> Iterator[Step]:
        scenario = self._world.scenario
        for each in self._residents.values():
            effort, night = _AN_INTERVIEW * len(scenario.news), (scenario.days - 1) * DAY + BEDTIME
            yield Step(night, effort, f"{each.name} is interviewed", partial(self._interview, each))

    def _begin(self) -> None:
        for news in self._world.scenario.news:
            self._residents[news.who].remember("start", news.text, OWN_NEWS)

    def _wake(self, resident: Resident) -> None:
        if resident is next(iter(self._residents.values())):
            self._hear_whispers()
        self._routine.wake(resident)

    def _half_hour(self) -> None:
        self._hear_whispers()
        everyone, places = self._residents.values(), defaultdict[str, list[Resident]](list)
        for each in everyone:
            self._routine.move(each)
            if each.stay.arrives <= self._world.minute:
                places[each.stay.place].append(each)
        for present in places.values():
            for each in present:
                self._routine.look_around(each, present)
            hold_meetings(present, self._world)
        for act in (self._timeline.write, self._timeline.read, self._routine.reconsider):
            for each in everyone:
                act(each)

    def _hear_whispers(self) -> None:
        chronicle = self._world.chronicle
        for name, words in self._whispers()[chronicle.whispers_heard :]:
            self._residents[name].remember("whisper", words, OWN_NEWS)
            chronicle.whispers_heard += 1

    def _interview(self, resident: Resident) -> None:
        resident.life.answers = [ask_whether(resident, each.ask, self._world) for each in self._world.scenario.news]
