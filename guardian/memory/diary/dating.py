"""Turns the dates of one file into times, and notes what they leave open."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta

from guardian.clock import Clock
from guardian.understanding.time import DateOrder, Stamp, stamp_in

_SPREADSHEETS_DAY_ZERO = datetime.fromisoformat("1899-12-30")
_NEW_YEAR = timedelta(days=31)


@dataclass(frozen=True)
class Dated:
    at: datetime
    written: str
    """It is part of an entry's identity, so it is the same whatever the user's zone."""


class Dater:
    """Raises ValueError, with the cause and the fix, for a date that is impossible."""

    def __init__(self, order: DateOrder | None, clock: Clock) -> None:
        self._order, self._clock, self.today = order, clock, clock.today()
        self._last: date | None = None
        self._year: int | None = None
        self.orders_shown: set[DateOrder] = set()
        self.ambiguous: str | None = None
        """The first date that needs an order, if none was given. It is read day first meanwhile."""
        self.yearless: str | None = None
        """The first date whose year nothing shows."""

    @property
    def year(self) -> int | None:
        """That of a heading, for the dates below it."""
        return self._year

    @year.setter
    def year(self, year: int | None) -> None:
        self._year, self._last = year, None

    def day_of(self, dated: Dated) -> date:
        return self._clock.local(dated.at).date()

    def read(self, stamp: Stamp, text: str) -> Dated:
        written = " ".join(text[stamp.start : stamp.end].split())
        if (turned := stamp.year_first(text, self.today)) and self._order == "year-first":
            stamp = replace(stamp, written=turned)
        self.orders_shown |= {stamp.order} if stamp.order and not turned else set()
        if (stamp.is_ambiguous or turned) and not self._order:
            self.ambiguous = self.ambiguous or written
        at = stamp.moment(self._order, self.today) if stamp.written.year else self._with_year(stamp)
        if at is None:
            order = f" when read {self._order}" if self._order and stamp.written.either_order else ""
            raise ValueError(f"“{written}” is no date{order}. Write it as year-month-day, as in 2026-03-01")
        if not (stamp.written.year or self._year or self._last):
            self.yearless = self.yearless or written
            return Dated(self._clock.instant(at), written.lower())
        self._last = at.date()
        return Dated(self._clock.instant(at), written.lower() if stamp.written.year else f"{written.lower()} {at.year}")

    def _with_year(self, stamp: Stamp) -> datetime | None:
        """A heading's year holds until the entries run on into January."""
        nearest = stamp.moment(self._order, self.today, self._last)
        if not self._year or (nearest and self._last and timedelta(0) <= nearest.date() - self._last <= _NEW_YEAR):
            self._year = nearest.year if self._year and nearest else None
            return nearest
        return replace(stamp, written=replace(stamp.written, year=self._year)).moment(self._order, self.today)

    def of_field(self, written: str) -> datetime:
        """A cell or a JSON value that holds a time and nothing else."""
        if re.fullmatch(r"\d{5}(?:\.\d+)?", written):
            noon = 0 if "." in written else 0.5
            return self._clock.instant(_SPREADSHEETS_DAY_ZERO + timedelta(days=float(written) + noon))
        if re.fullmatch(r"(?:\d{9,10}|\d{12,13})(?:\.\d+)?", written):
            seconds = float(written) / (1000 if float(written) > 1e11 else 1)
            return self._clock.instant(datetime.fromtimestamp(seconds, UTC))
        if re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:[\d:.]+ ?(?:Z|[+-][\d:]+)?", written):
            return self._clock.instant(datetime.fromisoformat(written))
        stamp = whole_stamp(written)
        if stamp is None:
            raise ValueError(f"“{written[:40]}” is no time. Write it as in 2026-03-01 or 2026-03-01T09:30")
        return self.read(stamp, written).at


def whole_stamp(text: str) -> Stamp | None:
    """If the text names a day, and no more than a zone or a weekday besides."""
    stamp = stamp_in(text) if len(text) < 80 else None
    rest = text[: stamp.start] + text[stamp.end :] if stamp else ""
    return (
        stamp
        if stamp and stamp.written.day and re.fullmatch(r"\W*(?:[A-Z]{2,5}|[+-][\d:]+|г|\w+day)?\W*", rest)
        else None
    )
