"""Following or muting a story. Either makes a value with an end, which has the story's posts as its examples."""

import re
from datetime import datetime, timedelta
from typing import Literal

from guardian.clock import Clock
from guardian.feed.briefing.parts import Story
from guardian.feed.judge.scoring import Judge
from guardian.feed.values import StatedValues
from guardian.store import Store
from policies.values import Reading, Value

StoryStance = Literal["follow", "mute"]
USUAL_DAYS, MOST_DAYS = 3, 30
_KEY_WORDS = 3
# The sentence is remembered as the user's and may reach a prompt, so a poster gets no more than plain words into it.
_PLAIN_WORD = r"[^\W_][\w'\u2019-]{0,19}"
_ONE_OR_TWO = re.compile(f"{_PLAIN_WORD}(?: {_PLAIN_WORD})?")


def sentence_for(story: Story, stance: StoryStance) -> str:
    words = _key_words(story)
    return f"{stance.title()} the story “{words}”" if words else f"{stance.title()} one story"


def value_on(story: Story, values: list[Value], now: datetime) -> Value | None:
    """A story grows and loses the posts that were read, so it is known by those that a value has caught."""
    for value in (each for each in values if each.reading.examples and not _has_ended(each, now)):
        caught = sum(
            each.id in value.reading.examples or any(why.value_id == value.id for why in each.verdict.reasons)
            for each in story.posts
        )
        if 2 * caught > len(story.posts):
            return value
    return None


class Following:
    def __init__(self, store: Store, values: StatedValues, judge: Judge, clock: Clock) -> None:
        self._store, self._values, self._judge, self._clock = store, values, judge, clock

    def take(self, story: Story, stance: StoryStance, days: int = USUAL_DAYS) -> Value:
        """It takes the place of an earlier stance on the story."""
        reading = Reading(
            "raise" if stance == "follow" else "fold",
            _key_words(story) or "one story",
            # Or a value that raises the story's subject would keep it in view.
            strength="normal" if stance == "follow" else "absolute",
            until=self._clock.local(self._clock.now() + timedelta(days=days)),
            examples=tuple(each.id for each in story.posts),
        )
        with self._store.db.transaction():
            self._drop_ended()
            earlier = value_on(story, self._values.all(), self._clock.now())
            value = self._values.save(Value(earlier.id if earlier else "", sentence_for(story, stance), reading))
        # Until a new value has judged a post, the briefing can only count that post.
        self._judge.score_unread_now(value)
        return value

    def _drop_ended(self) -> None:
        """Or stories would fill the Values page, and in time reach the limit."""
        now = self._clock.now()
        for value in self._values.all():
            if value.reading.examples and _has_ended(value, now):
                self._values.remove(value.id)


def _has_ended(value: Value, now: datetime) -> bool:
    return value.reading.until is not None and value.reading.until <= now


def _key_words(story: Story) -> str:
    words = dict.fromkeys(each.removeprefix("#") for each in story.key_words)
    return ", ".join(list(filter(_ONE_OR_TWO.fullmatch, words))[:_KEY_WORDS])
