"""Puts the cues, the times and the classifiers together, and decides when to ask."""

from dataclasses import replace
from datetime import datetime

from guardian.feed.reading.clauses import split_clauses
from guardian.feed.reading.phrases import tag
from guardian.feed.reading.heads import heads_for, plain
from guardian.feed.reading.times import take_timing
from guardian.feed.reading.wishes import Force, Wish, main_wish
from guardian.models.types import Embedder
from policies.values import Reading, Strength, ValueAction

_ASK_DIRECTION = "Do you want to see less of this, or more? Try “less …” or “more …”."
_ASK_SUBJECT = "What should this apply to? Name a subject, a tone or a person, as in “less politics”."
_ASK_SEPARATELY = "This asks for more of one thing and less of another. Could you state them separately?"
_ASK_TIME = "When should this apply? For “{}”, give a date or daily hours. Until then it applies all the time."

# The classifier's share for one direction that lets it decide alone, and the share below which it vetoes a cue.
_SURE = 0.85
_VETO = 0.15


def read_value(statement: str, *, now: datetime, embedder: Embedder) -> Reading:
    """What the sentence asks of the feed. `now` is in the user's time zone.

    A sentence whose direction or subject is unclear gets the action "none" and a question.
    """
    language, phrases = tag(statement)
    timing, phrases = take_timing(phrases, language=language, now=now)
    wish = main_wish(list(split_clauses(phrases)))
    if not wish.names_something and not wish.force:
        return Reading("none", question=_ASK_SUBJECT)

    heads = heads_for(embedder)
    sentence, subject = embedder.embed([plain(statement), wish.subject.lower()])
    action = _action(wish, heads.chances(statement, sentence))
    if action == "none":
        return Reading("none")
    if wish.mixed:
        return Reading("none", question=_ASK_SEPARATELY)
    reading = Reading(
        action or "none",
        subject=wish.subject,
        kind="tone" if wish.subject and heads.is_tone(subject) else "subject",
        strength=_strength(wish),
        exceptions=wish.exceptions,
        people=wish.handles,
        hours=timing.hours,
        until=timing.until,
        question=_ASK_TIME.format(timing.unclear) if timing.unclear else None,
    )
    if not wish.names_something:
        return replace(reading, action="none", question=_ASK_SUBJECT)
    return reading if action else replace(reading, question=_ASK_DIRECTION)


def _action(wish: Wish, chances: dict[str, float]) -> ValueAction | None:
    """None if the sentence is about the feed but its direction is in doubt."""
    if chances["none"] > 0.5:
        return "none"
    if wish.clause.has("unsure"):
        return None
    rising = chances["raise"] / (chances["raise"] + chances["fold"])
    if not wish.sign:
        return "raise" if rising > _SURE else "fold" if rising < 1 - _SURE else None
    agreement = rising if wish.sign > 0 else 1 - rising
    if agreement < (_VETO if wish.force >= Force.AMOUNT else 0.5):
        return None
    return "raise" if wish.sign > 0 else "fold"


def _strength(wish: Wish) -> Strength:
    if wish.clause.has("absolute"):
        return "absolute"
    return "mild" if wish.clause.has("mild") else "normal"
