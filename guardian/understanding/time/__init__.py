"""The one reader of dates, times, spans and recurrences. Results say which characters they came from."""

from guardian.understanding.time.limits import Limit, When, limits_in, together

__all__ = ["Limit", "When", "limits_in", "together"]
