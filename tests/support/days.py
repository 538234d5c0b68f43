"""Lets time pass as it does for a Guardian that keeps running."""

from guardian.feed.retention import expire_if_due
from tests.support.posts import settle


def days_pass(app, now, days):
    """Day by day, since one leap of the clock expires nothing."""
    expire_if_due(app.store, now())
    for step in [1] * int(days) + [days % 1]:
        now.advance(days=step)
        expire_if_due(app.store, now())
    settle(app)
