"""Turns a sentence in the user's own words into a `Reading`."""

from guardian.feed.reading.reader import read_value

__all__ = ["read_value"]
