"""The lines of the report's charts, in hundredths of a chart's width and height. Nights are left out."""

from collections import Counter

from guardian.town.hours import BEDTIME, DAY, WAKING, WEEKDAYS
from guardian.town.report import Spread


def spread_line(news: Spread, lived_to: int, days: int, residents: int) -> str:
    """An SVG path that steps up as the news reaches residents, and ends where the run has got to."""
    steps, reached = ["M0 100"], 0
    for minute, more in sorted(Counter(each.minute for each in news.reached).items()):
        reached += more
        steps.append(f"H{_across(minute, days)}V{round(100 - 100 * reached / residents, 2)}")
    return "".join(steps) + f"H{_across(lived_to, days)}"


def days_across(days: int) -> list[tuple[float, str]]:
    """Where each label of the time axis begins. A single day has hours."""
    if days == 1:
        return [(_across(hour * 60, 1), f"{hour:02}:00") for hour in (7, 10, 13, 16, 19)]
    return [(_across(day * DAY, days), WEEKDAYS[day][: None if days < 4 else 3]) for day in range(days)]


def _across(minute: int, days: int) -> float:
    day, time = divmod(minute, DAY)
    return round(100 * (day + max(time - WAKING, 0) / (BEDTIME - WAKING)) / days, 2)
