"""What each value has done to the feed, day by day, and how often the user disagreed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from guardian.clock import Clock
from guardian.feed.judge.survey import CORRECTIONS_KEPT_IN_VIEW, RECENT_AT_LEAST
from guardian.feed.values import is_judging
from guardian.feed.verdicts import Verdicts
from guardian.store import Store
from policies.values import Value
from policies.verdicts import Case, Correction, ruling_on
from policies.words import counted

DAYS = 14


@dataclass(frozen=True)
class DayCount:
    date: date
    posts: int


@dataclass(frozen=True)
class Effect:
    days: list[DayCount]
    """The posts that the value raised or folded, by the day on which they arrived. Oldest first."""
    overruled: int
    """Posts that the user said do not fall under it."""
    taught: int
    """Posts that the user said do."""


@dataclass(frozen=True)
class Catch:
    posts: int
    examined: int
    settled: bool
    """False while the judge is still reading."""
    text: str
    """All of that in plain words."""


class Effects:
    def __init__(self, store: Store, verdicts: Verdicts, clock: Clock) -> None:
        self._store, self._verdicts, self._clock = store, verdicts, clock
        self._remembered = lru_cache(maxsize=DAYS)(self._count)

    def catches(self, values: Sequence[Value]) -> dict[str, Catch]:
        """How many of the recent posts fall under each value, whatever the time."""
        judging = is_judging(self._store)
        cases = self._verdicts.cases(self._store.posts.newest(RECENT_AT_LEAST))
        return {value.id: _catch(value, cases, settled=not (judging and value.is_judged)) for value in values}

    def by_value(self) -> dict[str, Effect]:
        store, today = self._store, self._clock.today()
        values, corrected = tuple(store.values.all()), tuple(store.corrections.newest(CORRECTIONS_KEPT_IN_VIEW))
        # Once the judge is done, a day before yesterday changes only with the values and the corrections.
        settled_before = date.min if is_judging(store) else today - timedelta(days=1)
        days = [today - timedelta(days=back) for back in reversed(range(DAYS))]
        counts = [(self._remembered if day < settled_before else self._count)(day, values, corrected) for day in days]
        overrulings = store.corrections.overrulings()
        return {
            value.id: Effect(
                [DayCount(day, count[value.id]) for day, count in zip(days, counts, strict=True)],
                *overrulings.get(value.id, (0, 0)),
            )
            for value in values
        }

    def _count(self, day: date, _values: tuple[Value, ...], _corrected: tuple[Correction, ...]) -> Counter[str | None]:
        """Each post is decided as at its arrival, so hours, end dates and a snooze count as they did then."""
        verdicts = self._verdicts.on_arrival(self._store.posts.of_day(day, self._clock.zone))
        return Counter(each.reasons[0].value_id for each in verdicts if each.action in ("raise", "fold"))


def _catch(value: Value, cases: Sequence[Case], *, settled: bool) -> Catch:
    if not value.acts:
        return Catch(0, len(cases), True, "It does nothing to your feed" + (" yet." if value.reading.question else "."))
    exposed = (case for case in cases if not (case.protection and value.reading.action == "fold"))
    posts = sum(ruling_on(value, case).outcome in ("met", "judged") for case in exposed)
    found = f"It catches {posts or 'none'} of your {counted(len(cases), 'recent post')}"
    text = f"{found}." if settled else f"{found} so far, and Guardian is still reading."
    return Catch(posts, len(cases), settled, text if cases else "There are no posts to try it on yet.")
