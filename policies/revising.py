"""What lasts when a value is reworded, set by hand, or said again."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from policies.lettering import plain
from policies.values import MAX_EXCEPTIONS, Reading, Value, Wish

PARTS = tuple(each.name for each in fields(Reading) if each.name not in ("examples", "question", "choices"))
"""Those that can be set by hand."""
_OF_THE_SUBJECT = ("subject", "kind", "words")


def differences(one: Reading, other: Reading) -> frozenset[str]:
    return frozenset(part for part in PARTS if getattr(one, part) != getattr(other, part))


def nearest(wishes: Sequence[Wish], reading: Reading) -> Wish:
    """Of a sentence's wishes, the one that this reading stands for."""
    return min(wishes, key=lambda wish: len(differences(wish.reading, reading)))


def set_by_hand(value: Value, parts: Mapping[str, Any]) -> Value:
    """To say what a value does is to answer its question."""
    old = value.reading
    if "words" not in value.by_hand and parts.get("subject", old.subject) != old.subject:
        old = replace(old, words=tuple(each for each in old.words if each not in old.subject))  # They came with it.
    if parts.get("subject", old.subject) != old.subject:
        old = replace(old, examples=())
    if "action" in parts:
        old = replace(old, question=None, choices=(), strict=old.strict and parts["action"] == "fold")
    new = replace(old, **parts)
    return replace(value, reading=new, by_hand=value.by_hand | differences(value.reading, new))


def carried_over(value: Value, before: Reading, after: Reading) -> Value:
    """With the reading `after`, where its sentence was read as `before`. A hand edit lasts unless that part changed."""
    changed = differences(before, after)
    if "subject" in changed:
        changed |= set(_OF_THE_SUBJECT)
    if after.question:  # It says nothing of any part yet, so all wait for the answer.
        changed = frozenset(["action"])
    held = value.reading
    kept = {part: getattr(held, part) for part in value.by_hand - changed}
    if "exceptions" in value.by_hand & changed:
        added = (each for each in held.exceptions if each not in before.exceptions)
        kept["exceptions"] = tuple(dict.fromkeys([*after.exceptions, *added]))[:MAX_EXCEPTIONS]
    reading = replace(after, **kept)
    strict = held.strict and (reading.action == "fold" or bool(reading.question))
    return replace(value, reading=replace(reading, strict=strict), by_hand=frozenset(kept))


def does_the_same(one: Reading, other: Reading) -> bool:
    """Whether both act on the feed, and alike."""
    mine, theirs = (_in_lower_case(each) for each in (one, other))
    return mine == theirs and one.action != "none" and not one.question


def says_the_same(one: str, other: str) -> bool:
    mine, theirs = (re.sub(r"[\s.!]+", " ", plain(each)).strip() for each in (one, other))
    return mine == theirs


def _in_lower_case(reading: Reading) -> Reading:
    """A subject's own words match whether or not they are listed."""
    subject = reading.subject.casefold()
    words = tuple(word for each in reading.words if (word := each.casefold()) != subject)
    return replace(reading, subject=subject, words=words)
