"""A run as it stood at one minute: nothing later shows."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from guardian.town.chronicle import Chronicle, Life, Recollection, ResidentPlan, Stay
from guardian.town.hours import DAY, STEP, WAKING, midnight_before
from guardian.town.report import Knower, Spread, report_on
from guardian.town.towns import TownState
from guardian.town.view import Run


@dataclass(frozen=True)
class Presence:
    name: str
    stay: Stay
    is_walking: bool
    talks_with: str | None


class Moment:
    def __init__(self, run: Run, minute: int) -> None:
        self.run, self.chronicle = run, run.chronicle
        self.last = max(self.chronicle.minute, WAKING)
        self.minute = min(max(minute, WAKING), self.last)
        self.half_hour = self.minute - self.minute % STEP
        self.people = self.chronicle.scenario.resident
        self.numbers = {each.name: number for number, each in enumerate(self.people)}
        self.talks = [each for each in reversed(self.chronicle.talks) if each.minute <= self.minute]
        self.posts = [each for each in reversed(self.chronicle.posts) if each.minute <= self.minute]

    @cached_property
    def news(self) -> list[Spread]:
        return report_on(self.chronicle).news

    def life(self, name: str) -> Life:
        return self.chronicle.lives.get(name, Life())

    def stays(self, name: str) -> list[Stay]:
        """Of the whole run. Before their first, they are in bed."""
        home = self.people[self.numbers[name]].home
        return [Stay(leaves=0, arrives=0, place=home, thing=None, doing="asleep"), *self.life(name).stays]

    def presence(self, name: str) -> Presence:
        """In the minute in which they set off, they are still where they were."""
        stay = [each for each in self.stays(name) if each.leaves < self.minute or each.arrives <= self.minute][-1]
        return Presence(name, stay, stay.arrives > self.minute, self._partners.get(name))

    def by_place(self) -> dict[str, list[Presence]]:
        """The fullest first. Those who walk count to where they are going."""
        found = defaultdict[str, list[Presence]](list)
        for each in map(self.presence, self.numbers):
            found[each.stay.place].append(each)
        return dict(sorted(found.items(), key=lambda each: -len(each[1])))

    def told_by(self, news: Spread) -> dict[str | None, list[Knower]]:
        """Those who began it are under None."""
        found = defaultdict[str | None, list[Knower]](list)
        for each in news.reached:
            if each.minute <= self.minute:
                found[each.source].append(each)
        return found

    def plans(self, name: str) -> list[ResidentPlan]:
        """Of the day, the latest first."""
        since = midnight_before(self.minute)
        return [each for each in reversed(self.life(name).plans) if since <= each.minute <= self.minute]

    def memories(self, name: str) -> list[Recollection]:
        return [each for each in reversed(self.life(name).memories) if each.minute <= self.minute]

    @cached_property
    def _partners(self) -> dict[str, str]:
        pairs = [(each.teller, each.listener) for each in self.talks if each.minute == self.half_hour]
        return dict(pairs) | {listener: teller for teller, listener in pairs}


def opening_minute(chronicle: Chronicle, state: TownState) -> int:
    """A town that is done opens on the first day's half hour with the most talk, and any other on its latest."""
    talks = Counter(each.minute for each in chronicle.talks if each.minute < DAY)
    return max(talks, key=talks.__getitem__, default=WAKING) if state == "done" else chronicle.minute
