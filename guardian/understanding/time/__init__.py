"""The one reader of dates, times, spans and recurrences."""

from guardian.understanding.time.limits import Limit, When, limits_in, meanings_of, together
from guardian.understanding.time.mentions import bound_in, days_named_in, retold
from guardian.understanding.time.moments import Moment, direction_in, moments_of
from guardian.understanding.time.periods import AskedPeriod, period_in
from guardian.understanding.time.stamps import DateOrder, Stamp, stamp_in
from guardian.understanding.time.terms import Period

__all__ = [
    "AskedPeriod",
    "DateOrder",
    "Limit",
    "Moment",
    "Period",
    "Stamp",
    "When",
    "bound_in",
    "days_named_in",
    "direction_in",
    "limits_in",
    "meanings_of",
    "moments_of",
    "period_in",
    "retold",
    "stamp_in",
    "together",
]
