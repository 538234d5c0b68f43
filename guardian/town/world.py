"""What all the residents of one run share: the chronicle, the map, the clock and chance."""

import random
from pathlib import Path
from zoneinfo import ZoneInfo

from guardian.clock import Clock
from guardian.models.kit import ModelKit
from guardian.town.chronicle import Chronicle
from guardian.town.hours import DAY, WEEKDAYS, moment_of
from guardian.town.narrator import Narrator

_WEATHER = ("sunny", "cloudy", "windy", "showery", "mild")
_MINUTES_A_STREET = 3


class World:
    def __init__(self, chronicle: Chronicle, narrator: Narrator, models: ModelKit, scratch: Path) -> None:
        """`scratch` is an empty folder, for all that can be worked out from the chronicle."""
        self.chronicle, self.narrator, self.models, self.scratch = chronicle, narrator, models, scratch
        self.scenario = scenario = chronicle.scenario
        self.clock = Clock(ZoneInfo("UTC"), lambda: moment_of(chronicle.minute))
        self.spots = scenario.spots()
        self.things = {each.name: each.things for each in scenario.place}
        homes, workplaces = ({getattr(each, key) for each in scenario.resident} for key in ("home", "work"))
        self.public_places = [each for each in self.spots if each not in homes or each in workplaces]

    @property
    def minute(self) -> int:
        return self.chronicle.minute

    @property
    def day(self) -> int:
        return self.minute // DAY

    @property
    def weekday(self) -> str:
        return WEEKDAYS[self.day % 7]

    @property
    def weather(self) -> str:
        return self.chance("weather", self.day).choice(_WEATHER)

    def chance(self, *occasion: object) -> random.Random:
        """Each occasion has its own, so that one change leaves all other luck of a seed as it was."""
        return random.Random(repr((self.chronicle.seed, *occasion)))

    def walk(self, start: str, end: str) -> int:
        """In minutes."""
        streets = sum(abs(one - other) for one, other in zip(self.spots[start], self.spots[end], strict=True))
        return min(streets * _MINUTES_A_STREET, 25)
