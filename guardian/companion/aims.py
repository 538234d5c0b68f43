"""The values that are not about the feed: aims for the user's life, quiet hours, and how Guardian is to talk."""

import re
from collections.abc import Callable

from guardian.store.values import Values
from guardian.understanding.time import bound_in
from policies.meaning import Act
from policies.values import Hours, Value

_A_SCREEN = re.compile(r"\b(?:phone|screen|scroll|feed|timeline|mastodon|social media|o(?:n|ff)line)", re.IGNORECASE)


class Aims:
    def __init__(self, values: Values, acts_in: Callable[[str], frozenset[Act]]) -> None:
        self._values, self._acts_in = values, acts_in

    def for_life(self) -> list[Value]:
        return [each for each in self.guiding() if "aim" in self._acts_in(each.statement)]

    def for_talk(self) -> list[Value]:
        return [each for each in self.guiding() if "aim" not in self._acts_in(each.statement)]

    def quiet_hours(self) -> list[Hours]:
        return list(filter(None, (_quiet_hours_in(each) for each in self._values.all() if not each.acts)))

    def guiding(self) -> list[Value]:
        return [each for each in self._values.all() if each.guides_companion and not _quiet_hours_in(each)]


def _quiet_hours_in(value: Value) -> Hours | None:
    """Those of "no phone after 10pm"."""
    return bound_in(value.statement) if _A_SCREEN.search(value.statement) else None
