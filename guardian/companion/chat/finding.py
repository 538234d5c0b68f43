"""The posts that a message names: by author, subject and day, or by their place among those just shown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from guardian.clock import Clock
from guardian.companion.chat.answer import Heard
from guardian.companion.chat.feed_questions import FeedQuestion
from guardian.feed.reader import FeedReader
from guardian.feed.search import FeedSearch
from guardian.understanding.time import period_in
from policies.lettering import plain
from policies.meaning import Clause
from policies.ranking import FeedPost
from policies.words import key_words, stems

Tie = Literal["by", "boosted", "mentions"]
_PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "sixth": 5, "seventh": 6, "last": -1}
_LONGEST_PERIOD = 31


@dataclass(frozen=True)
class NamedDays:
    first: date
    last: date
    name: str
    """As it ends a sentence."""

    @property
    def each(self) -> list[date]:
        """The latest first."""
        return [self.last - timedelta(days=back) for back in range((self.last - self.first).days + 1)]


@dataclass(frozen=True)
class FoundPosts:
    posts: list[FeedPost]
    tie: Tie = "by"
    """What they have to do with the person who was named."""


class Finder:
    def __init__(self, feed: FeedReader, search: FeedSearch, clock: Clock) -> None:
        self._feed, self._search, self._clock = feed, search, clock

    def days(self, when: str) -> NamedDays | None:
        today = self._clock.today()
        period = period_in(f"what happened {when}", today) if when else None
        if period is None or period.first > today:
            return None
        last = min(period.last, today)
        first = max(period.first, last - timedelta(days=_LONGEST_PERIOD))
        if first < last:
            span = f"since {_date(first)}" if last == today else f"from {_date(first)} to {_date(last)}"
            return NamedDays(first, last, span)
        return NamedDays(first, last, {0: "today", 1: "yesterday"}.get((today - last).days, f"on {_date(last)}"))

    def of_days(self, days: NamedDays) -> list[FeedPost]:
        return [each for day in days.each for each in self._feed.of_day(day)]

    def named(self, asked: FeedQuestion) -> FoundPosts:
        """The best first. What someone boosted, or what mentions them, comes only if they wrote nothing."""
        if not asked.who:
            return FoundPosts(self._on(asked.topic))
        names = re.split(r"\s*,\s*|\s+(?:or|and)\s+", asked.who)
        handles = [handle for name in names for handle in self._search.people(name)]
        found = FoundPosts(self._search.written_by(handles))
        if not found.posts:
            found = FoundPosts(self._search.boosted_by(handles), "boosted")
        if not found.posts:
            mentioning = {each.id: each for name in names for each in self._mentioning(name)}
            found = FoundPosts(list(mentioning.values()), "mentions")
        if asked.topic and found.posts:
            return FoundPosts(self._on(asked.topic, {each.id for each in found.posts}), found.tie)
        return found

    def meant(self, asked: FeedQuestion, clause: Clause, heard: Heard) -> list[FeedPost]:
        """Those just shown, in their order, unless others are named. Of the named, those just shown come first."""
        ids = heard.last.post_ids
        if asked.named:
            return sorted(folded_last(self.named(asked).posts), key=lambda each: each.id not in ids)
        shown = sorted(self._feed.posts(ids), key=lambda each: ids.index(each.id))
        place = next((_PLACES[word] for word in key_words(heard.words(clause)) if word in _PLACES), None)
        return shown if place is None else shown[place:][:1]

    def _on(self, topic: str, among: set[str] | None = None) -> list[FeedPost]:
        """Those with the words that are about it, those that have them in passing, then the others about it."""
        worded = [each for each in self._search.with_words(_telling(topic)) if among is None or each.id in among]
        about, with_words = self._search.about(topic, among), {each.id for each in worded}
        return _once([*(each for each in about if each.id in with_words), *worded, *about])

    def _mentioning(self, name: str) -> list[FeedPost]:
        """As whole words: "Ola" is not in "Olaf"."""
        words = _telling(name)
        found = self._search.with_words(words)
        return [each for each in found if _words(words) <= _words(each.post.text_with_pictures)]


def folded_last(posts: Sequence[FeedPost]) -> list[FeedPost]:
    return sorted(posts, key=lambda each: each.verdict.action == "fold")


def _telling(topic: str) -> str:
    return " ".join(word for word in re.findall(r"\w+", topic) if stems(word)) or topic


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", plain(text)))


def _once(posts: Sequence[FeedPost]) -> list[FeedPost]:
    return list({each.id: each for each in posts}.values())


def _date(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"
