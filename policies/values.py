"""A value is the user's own sentence. Its reading is what Guardian takes it to mean."""

from dataclasses import KW_ONLY, dataclass, fields
from datetime import datetime, time, timedelta
from functools import cached_property
from typing import Literal, get_args

MAX_STATEMENT_LENGTH = 500
MAX_EXCEPTIONS = 5
MAX_LISTED = 100
"""Words, people, sites or languages in one value."""
THINNED = 0.5
"""The share of someone's posts that "less of" them folds."""

ValueAction = Literal["fold", "raise", "none"]
ValueKind = Literal["subject", "tone"]
Strength = Literal["mild", "normal", "absolute"]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
Form = Literal[
    "boost",
    "reply",
    "thread",
    "reply_to_stranger",
    "stranger",
    "quote",
    "poll",
    "picture",
    "video",
    "gif",
    "audio",
    "no_alt",
    "warning",
    "link",
    "bot",
]
"""What a post is. A `thread` post answers its own author, and a stranger is someone whom the user does not follow."""


@dataclass(frozen=True)
class Hours:
    """A daily span of local time. It may cross midnight."""

    start: time
    end: time

    def __contains__(self, moment: time) -> bool:
        if self.start < self.end:
            return self.start <= moment < self.end
        return moment >= self.start or moment < self.end


@dataclass(frozen=True)
class Description:
    """Some posts. A post must fit each part that is given: what it says, what it is, its link, its language, and who.

    Any one entry of a part is enough. With no part given, every post fits.
    """

    subject: str = ""
    """What it says, as the judge finds it. In the user's own words."""
    kind: ValueKind = "subject"
    _: KW_ONLY
    words: tuple[str, ...] = ()
    """What it says, to the letter: names, titles, quoted words and #hashtags. These or the subject are enough."""
    forms: tuple[Form, ...] = ()
    all_forms: bool = False
    """It must be all of `forms`, as in "replies from bots"."""
    sites: tuple[str, ...] = ()
    """Lower-case domains that it links to, with their subdomains. A name with no dot covers any ending."""
    languages: tuple[str, ...] = ()
    """ISO 639-1 codes."""
    people: tuple[str, ...] = ()
    """Who wrote it: lower-case handles with no leading @. `*@server` is everyone there."""
    boosters: tuple[str, ...] = ()
    """Who boosted it, written likewise. These or `people` are enough."""

    @property
    def is_of_every_post(self) -> bool:
        return not any(getattr(self, part) for part in SELECTING)


SELECTING = tuple(each.name for each in fields(Description) if each.name not in ("kind", "all_forms"))


@dataclass(frozen=True)
class _Deed:
    action: ValueAction


@dataclass(frozen=True, kw_only=True)
class Reading(Description, _Deed):
    """What to do, with which posts, and when. "Only English" folds every post, except those in English."""

    strength: Strength = "normal"
    """`mild` acts on clear matches only. `absolute` ("never hide…", "never show…") wins conflicts."""
    exceptions: tuple[str | Description, ...] = ()
    """Posts that the value leaves alone. A text is short for a subject, or for an author if it starts with @."""
    share: float = 1.0
    """Of the posts that fit, it acts on this share, and always on the same ones."""
    weekdays: tuple[Weekday, ...] = ()
    hours: Hours | None = None
    """Hours that cross midnight belong to the weekday on which they start."""
    outside: bool = False
    """It acts at all times but its weekdays and hours, as in "news only in the morning"."""
    since: datetime | None = None
    until: datetime | None = None
    strict: bool = False
    """Doubt folds, and so does waiting for a verdict. Only the user turns this on."""
    examples: tuple[str, ...] = ()
    """The ids of a story's posts. The value is then about that story, and its subject is only a name for it."""
    question: str | None = None
    """What Guardian needs to ask. The value does nothing until it is answered."""
    choices: "tuple[Choice, ...]" = ()

    @cached_property
    def spared(self) -> tuple[Description, ...]:
        """The exceptions, each in full."""
        return tuple(map(_in_full, self.exceptions))

    @cached_property
    def judged(self) -> "Reading":
        """All that the judge is asked: a subject, its kind, its examples, and excepted subjects as texts."""
        excepted = [each for each in self.spared if each.subject]
        subjects = tuple(dict.fromkeys(each.subject for each in excepted))
        if self.spares_matches:
            return Reading(self.action, subject=" or ".join(subjects), kind=excepted[0].kind)
        return Reading(self.action, subject=self.subject, kind=self.kind, exceptions=subjects, examples=self.examples)

    @property
    def spares_matches(self) -> bool:
        """Whether its only subjects are exceptions, as in "no boosts, unless about birds". Then a match is spared."""
        return not self.subject and any(each.subject for each in self.spared)

    def is_due(self, local_now: datetime) -> bool:
        if (self.since and local_now < self.since) or (self.until and local_now >= self.until):
            return False
        if not self.weekdays and not self.hours:
            return True
        began = local_now - timedelta(days=bool(self.hours and local_now.time() < self.hours.start))
        on_the_day = not self.weekdays or WEEKDAYS[began.weekday()] in self.weekdays
        return (on_the_day and (not self.hours or local_now.time() in self.hours)) != self.outside

    def next_due(self, local_now: datetime) -> datetime | None:
        start = max(local_now, (self.since or local_now).astimezone(local_now.tzinfo))
        turns = sorted([time(), *((self.hours.start, self.hours.end) if self.hours else ())])
        days = (start.date() + timedelta(days=ahead) for ahead in range(len(WEEKDAYS) + 1))
        moments = [start, *(datetime.combine(day, turn, start.tzinfo) for day in days for turn in turns)]
        return next((each for each in moments if each >= start and self.is_due(each)), None)


@dataclass(frozen=True)
class Choice:
    """One answer to a reading's question."""

    label: str
    readings: tuple[Reading, ...]
    """Each becomes a value, and may ask in its turn."""


@dataclass(frozen=True)
class Wish:
    """One of the things that a sentence asks for."""

    words: str
    """The part of the sentence that says it."""
    reading: Reading


@dataclass(frozen=True)
class KnownPerson:
    """Someone whom a wish may name."""

    handle: str
    """In lower case, with its server."""
    name: str
    followed: bool


def _in_full(exception: str | Description) -> Description:
    if isinstance(exception, Description):
        return exception
    return Description(people=(exception[1:].lower(),)) if exception.startswith("@") else Description(subject=exception)


@dataclass(frozen=True)
class Snooze:
    since: datetime
    until: datetime

    def __contains__(self, moment: datetime) -> bool:
        return self.since <= moment < self.until


@dataclass(frozen=True)
class Value:
    id: str
    statement: str
    reading: Reading
    revision: int = 1
    snooze: Snooze | None = None
    """The latest one, which may be over."""
    by_hand: frozenset[str] = frozenset()
    """The parts of the reading that the user set. They last through a rewording."""

    @property
    def acts(self) -> bool:
        """Whether it ever acts on the feed."""
        return self.reading.action != "none" and self.reading.question is None

    @property
    def is_judged(self) -> bool:
        """Whether it needs scores. One with no subject needs none."""
        return self.acts and bool(self.reading.judged.subject)

    @property
    def is_judged_by_sight(self) -> bool:
        """Whether what a picture shows counts. A story's subject is only a name for it."""
        return self.is_judged and not self.reading.examples

    @property
    def guides_companion(self) -> bool:
        return self.reading.action == "none" and self.reading.question is None

    def snoozed_until(self, now: datetime) -> datetime | None:
        return self.snooze.until if self.snooze and now in self.snooze else None

    def applies_at(self, local_now: datetime) -> bool:
        """Whether the value acts on the feed at this moment, given in the user's time zone."""
        return self.acts and self.reading.is_due(local_now) and not self.snoozed_until(local_now)
