"""The one reader of dates, times, spans and recurrences. Results say which characters they came from."""

from guardian.understanding.time.limits import Limit, When, limits_in, meanings_of, together
from guardian.understanding.time.moments import Moment, Recurrence, bound_in, moments_in, near_days_in, without_times
from guardian.understanding.time.periods import AskedPeriod, period_in
from guardian.understanding.time.stamps import DateOrder, Stamp, stamp_in
from guardian.understanding.time.words import may_name_a_day

__all__ = [
    "AskedPeriod",
    "DateOrder",
    "Limit",
    "Moment",
    "Recurrence",
    "Stamp",
    "When",
    "bound_in",
    "limits_in",
    "may_name_a_day",
    "meanings_of",
    "moments_in",
    "near_days_in",
    "period_in",
    "stamp_in",
    "together",
    "without_times",
]
