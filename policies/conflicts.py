"""How it ends when one value would raise a post and another would fold it."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from policies.values import Value

ConflictRule = Literal["show", "raise", "fold"]
_PARTS = ("forms", "sites", "languages", "people", "boosters")


def is_firm(value: Value) -> bool:
    return value.reading.strength == "absolute" or value.reading.strict


def settle(sides: Iterable[Value], rule: ConflictRule) -> tuple[ConflictRule, str]:
    """What happens to the post, and why."""
    firmly_wanted = {value.reading.action for value in sides if is_firm(value)}
    if "raise" in firmly_wanted:
        return "raise", "A “never hide” value is never overruled."
    if "fold" in firmly_wanted:
        return "fold", "A strict or “never show” value overrules an ordinary one."
    return rule, f"Your rule for values that disagree (feed.on_conflict) is to {rule} the post."


def contradictions(value: Value, others: Sequence[Value], rule: ConflictRule) -> list[str]:
    """A warning for each value that asks the opposite about the same thing."""
    return [
        f"This contradicts “{other.statement}”. {settle([value, other], rule)[1]} Remove or reword one to settle it."
        for other in others
        if {value.reading.action, other.reading.action} == {"fold", "raise"}
        and other.acts
        and other.id != value.id
        and _overlap(value, other)
    ]


def _overlap(one: Value, other: Value) -> bool:
    """Whether they name something in common, and differ in nothing that both name."""
    mine, theirs = one.reading, other.reading
    about, their_about = (_terms(" ".join([each.subject, *each.words])) for each in (mine, theirs))
    if bool(about) != bool(their_about):
        return False
    shared = [about <= their_about or their_about <= about] if about else []
    parts = ((set(getattr(mine, part)), set(getattr(theirs, part))) for part in _PARTS)
    shared += [bool(ours & others) for ours, others in parts if ours and others]
    return bool(shared) and all(shared)


def _terms(subject: str) -> set[str]:
    """Cut short, so that "politics" and "political" are one."""
    return {word.removesuffix("s")[:6] for word in re.findall(r"\w+", subject.casefold())}
