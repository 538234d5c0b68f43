"""A look back over seven days, put together from their digests."""

from dataclasses import dataclass
from datetime import date, timedelta

from guardian.companion.digest.daily import Digests
from guardian.companion.digest.tally import Counts, ValueCount, grouped
from policies.disclosure import Generated
from policies.memories import Memory
from policies.ranking import FeedPost

_INSIGHTS = 3


@dataclass(frozen=True)
class DayInBrief:
    date: date
    summary: Generated | None
    counts: Counts


@dataclass(frozen=True)
class Week:
    start: date
    end: date
    days: list[DayInBrief]
    counts: Counts
    by_value: list[ValueCount]
    posts: list[FeedPost]
    insights: list[Memory]


def week_up_to(end: date, digests: Digests) -> Week:
    days = [digests.get(end - timedelta(days=back), in_stories=None) for back in range(7)][::-1]
    counts = Counts(**{name: sum(getattr(day.counts, name) for day in days) for name in Counts.model_fields})
    by_value = [count for day in reversed(days) for count in day.by_value]  # A value goes by its latest words.
    whole = grouped(counts, by_value, [post for day in days for post in day.posts])
    insights = sorted((day.insight for day in reversed(days) if day.insight), key=lambda each: -len(each.cites))
    briefs = [DayInBrief(day.date, day.summary, day.counts) for day in days]
    return Week(days[0].date, end, briefs, counts, whole.by_value, whole.posts, insights[:_INSIGHTS])
