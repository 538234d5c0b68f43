"""Readings and reasons in plain words, the same in the terminal and on a page."""

from collections.abc import Iterable
from datetime import datetime, tzinfo
from typing import NamedTuple

from policies.languages import language_name
from policies.values import SELECTING, WEEKDAYS, Description, Form, Reading, Value, Weekday
from policies.words import listed

STAGES = {
    "rule": "your rule",
    "embedding": "similarity",
    "entailment": "a close reading",
    "picture": "what a picture shows",
    "picture_words": "the words in a picture",
    "unseen_picture": "a strict value",
    "similar_correction": "an earlier correction",
    "parent": "the post it answers",
    "exception": "your exception",
    "strict": "a strict value",
    "correction": "your correction",
    "server_filter": "a filter on your server",
    "protection": "a fixed rule",
    "conflict": "the rule for conflicts",
}
DONE = {"raise": "Raised", "show": "Shown", "fold": "Folded", "unjudged": "Not judged yet"}


class FormWords(NamedTuple):
    label: str
    many: str
    """After "posts"."""
    said: str
    """After "It"."""


FORMS: dict[Form, FormWords] = {
    "boost": FormWords("Boosts", "that are boosts", "is a boost"),
    "reply": FormWords("Replies", "that are replies", "is a reply"),
    "thread": FormWords("Threads", "that go on with a thread", "goes on with its author's thread"),
    "reply_to_stranger": FormWords(
        "Replies to strangers", "that answer someone you don't follow", "answers someone you don't follow"
    ),
    "stranger": FormWords("By strangers", "by someone you don't follow", "is by someone you don't follow"),
    "quote": FormWords("Quotes", "that quote a post", "quotes a post"),
    "poll": FormWords("Polls", "with a poll", "has a poll"),
    "picture": FormWords("Pictures", "with a picture", "has a picture"),
    "video": FormWords("Videos", "with a video", "has a video"),
    "gif": FormWords("GIFs", "with a GIF", "has a GIF"),
    "audio": FormWords("Sound", "with sound", "has sound"),
    "no_alt": FormWords("No alt text", "with media that has no alt text", "has media with no alt text"),
    "warning": FormWords("Content warnings", "with a content warning", "has a content warning"),
    "link": FormWords("Links", "with a link", "has a link"),
    "bot": FormWords("Bots", "from a bot", "is from a bot"),
}
DAY_NAMES: dict[Weekday, str] = dict(
    zip(WEEKDAYS, ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"], strict=True)
)
_SETS_OF_DAYS = {frozenset(WEEKDAYS[:5]): "Monday to Friday", frozenset(WEEKDAYS[5:]): "at weekends"}


def meaning_of(reading: Reading, zone: tzinfo) -> str:
    if reading.question:
        return "Does nothing until you answer its question."
    if reading.action == "none":
        return "Guides the companion, not the feed."
    deed = "Always " + reading.action if reading.strength == "absolute" else reading.action.title()
    which = "every post" if reading.is_of_every_post else posts_of(reading)
    if reading.examples:
        deed, which = reading.action.title(), which.replace("about “", "on one story, “", 1)
    limits = [
        "clear matches only" if reading.strength == "mild" and reading.subject else "",
        "except " + ", ".join(map(exception_of, reading.exceptions)) if reading.exceptions else "",
        times_of(reading),
        f"from {_moment(reading.since, zone)}" if reading.since else "",
        f"until {_moment(reading.until, zone)}" if reading.until else "",
        "even in doubt" if reading.strict else "",
    ]
    some = f"{share_of(reading.share)} of {'all posts' if reading.is_of_every_post else 'the ' + which}"
    return ", ".join([f"{deed}s {some if reading.share < 1 else which}", *filter(None, limits)]) + "."


def name_of(value: Value) -> str:
    """What a reason quotes: the sentence, unless a hand edit has made the value say something else."""
    reading = value.reading
    if not value.acts or value.by_hand.isdisjoint(("action", *SELECTING)):
        return value.statement
    return f"{reading.action.title()} {posts_of(reading)}"


def posts_of(wanted: Description) -> str:
    who = [_after("by", map(_person, wanted.people)), _after("boosted by", map(_person, wanted.boosters))]
    what = [
        f"{'with the tone' if wanted.kind == 'tone' else 'about'} “{wanted.subject}”" if wanted.subject else "",
        "that name it" if wanted.words == (wanted.subject,) else _after("that say", map("“{}”".format, wanted.words)),
    ]
    parts = [
        " or ".join(filter(None, who)),
        (" and " if wanted.all_forms else " or ").join(FORMS[each].many for each in wanted.forms),
        _after("in", map(language_name, wanted.languages)),
        _after("with a link to", wanted.sites),
        " or ".join(filter(None, what)),
    ]
    return " ".join(["posts", *filter(None, parts)])


def exception_of(exception: str | Description) -> str:
    return f"“{exception}”" if isinstance(exception, str) else posts_of(exception)


def share_of(share: float) -> str:
    return "half" if share == 1 / 2 else f"{share:.0%}"


def _after(lead: str, choices: Iterable[str]) -> str:
    return f"{lead} {either}" if (either := " or ".join(choices)) else ""


def _person(handle: str) -> str:
    return f"anyone on {handle[2:]}" if handle.startswith("*@") else f"@{handle}"


def times_of(reading: Reading) -> str:
    named = listed([f"{name}s" for day, name in DAY_NAMES.items() if day in reading.weekdays])
    days = _SETS_OF_DAYS.get(frozenset(reading.weekdays), named and f"on {named}")
    hours = f"from {reading.hours.start:%H:%M} to {reading.hours.end:%H:%M}" if reading.hours else ""
    times = f"{days} {hours}".strip()
    return f"but not {times}" if times and reading.outside else times


def _moment(moment: datetime, zone: tzinfo) -> str:
    return f"{moment.astimezone(zone):%a %d %b %Y, %H:%M}"
