"""From stored scores to a verdict. Everything that shows a post asks `decide`, so they all agree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from connectors.post import Post
from policies.conflicts import ConflictRule, is_firm, settle
from policies.values import Value

Action = Literal["raise", "show", "fold", "unjudged"]
CorrectionAction = Literal["raise", "show", "fold"]
Protection = Literal["own", "direct", "mention"]

MATCH = 0.5
LIKELY = 0.35
"""What a raise needs. A wrong one hides nothing."""
CLEAR_MATCH = 0.75
"""What a mild value needs."""
DOUBT = 0.25
"""What a strict value needs."""
_SHORT_REPLY = 200

_PROTECTED_BECAUSE: dict[Protection, str] = {
    "own": "Your own posts are never folded.",
    "direct": "Direct messages are never folded.",
    "mention": "Posts that mention you are never folded.",
}


@dataclass(frozen=True)
class Score:
    """How well a post matches one value, as the judge recorded it."""

    match: float
    stage: str
    evidence: str
    """The passage that weighed most."""
    correction_id: str | None = None
    """Set when this earlier correction weighed more, and then the passage is of the corrected post."""
    exception: str | None = None
    """The value's exception that the post falls under."""


@dataclass(frozen=True)
class Correction:
    id: str
    post_id: str | None
    action: CorrectionAction
    value_id: str | None
    because: str | None
    at: datetime


@dataclass(frozen=True)
class Reason:
    value_id: str | None
    score: float
    decided_by: str
    evidence: str
    wants: CorrectionAction
    """What this reason alone would do with the post."""
    statement: str | None = None
    correction_id: str | None = None


@dataclass(frozen=True)
class Verdict:
    action: Action
    reasons: tuple[Reason, ...] = ()
    """The deciding reason comes first, and those that it overruled follow."""


@dataclass(frozen=True)
class Case:
    """All that is known about one post. Likes, boosts, clicks and reading time are not here."""

    post: Post
    handle: str
    """The author, in lower case and with a domain even on the user's own server."""
    protection: Protection | None
    scores: Mapping[str, Score]
    correction: Correction | None = None
    likeness: Reason | None = None
    """Set when the post is much like one that the user corrected under no value."""


def protection_of(post: Post, my_account_id: str) -> Protection | None:
    if post.author_id == my_account_id:
        return "own"
    if post.visibility == "direct":
        return "direct"
    return "mention" if my_account_id in post.mention_ids else None


def threshold(value: Value) -> float:
    if value.reading.strict:
        return DOUBT
    if value.reading.strength == "mild":
        return CLEAR_MATCH
    return LIKELY if value.reading.action == "raise" else MATCH


def covers_author(value: Value, handle: str) -> bool:
    reading = value.reading
    excepted = [each[1:].lower() for each in reading.exceptions if each.startswith("@")]
    return (not reading.people or _is_among(handle, reading.people)) and not _is_among(handle, excepted)


def with_parent(
    reply: Post, own: Mapping[str, Score], parent: Mapping[str, Score], values: Sequence[Value]
) -> dict[str, Score]:
    """A short reply ("what a finish!") is about what it answers. Its tone is its own."""
    scores = dict(own)
    if len(reply.text) <= _SHORT_REPLY:
        for value in values:
            mine, theirs = own.get(value.id), parent.get(value.id)
            if value.reading.kind == "subject" and mine and theirs and mine.match < threshold(value) <= theirs.match:
                scores[value.id] = replace(theirs, stage="parent")
    return scores


def decide(case: Case, values: Sequence[Value], local_now: datetime, on_conflict: ConflictRule = "show") -> Verdict:
    acting = [value for value in values if value.applies_at(local_now) and covers_author(value, case.handle)]
    reasons = [reason for value in acting if (reason := _reason_from(value, case.scores.get(value.id)))]
    reasons += [Reason(None, 1.0, "server_filter", title, "fold") for title in case.post.server_filters]
    reasons += [case.likeness] if case.likeness and not case.correction else []
    reasons.sort(key=lambda reason: -reason.score)
    waiting = any(value.reading.subject and value.id not in case.scores for value in acting)

    verdict = _weigh(reasons, acting, on_conflict, waiting=waiting)
    if correction := case.correction:
        statement = next((value.statement for value in values if value.id == correction.value_id), None)
        said = correction.because or f"You asked to {correction.action} this post."
        own = Reason(correction.value_id, 1.0, "correction", said, correction.action, statement, correction.id)
        verdict = Verdict(correction.action, (own, *reasons))
    if verdict.action == "fold" and case.protection:
        shield = Reason(None, 1.0, "protection", _PROTECTED_BECAUSE[case.protection], "show")
        return Verdict("show", (shield, *verdict.reasons))
    return verdict


def _is_among(handle: str, people: Sequence[str]) -> bool:
    return handle in people or handle.partition("@")[0] in people


def _reason_from(value: Value, score: Score | None) -> Reason | None:
    wants: CorrectionAction = "fold" if value.reading.action == "fold" else "raise"
    by_rule = Reason(value.id, 1.0, "rule", "The value names this author.", wants, value.statement)
    if not value.reading.subject:
        return by_rule if value.reading.people else None
    if score is None:
        waits_folded = value.reading.strict and wants == "fold"
        return replace(by_rule, score=0.0, decided_by="strict", evidence="Not judged yet.") if waits_folded else None
    if score.match < threshold(value):
        return None
    if score.exception:
        return replace(by_rule, score=score.match, decided_by="exception", evidence=score.exception, wants="show")
    return Reason(value.id, score.match, score.stage, score.evidence, wants, value.statement, score.correction_id)


def _weigh(reasons: list[Reason], values: Sequence[Value], on_conflict: ConflictRule, *, waiting: bool) -> Verdict:
    wanted = {reason.wants for reason in reasons} - {"show"}
    if not wanted:
        return Verdict("unjudged" if waiting else "show", tuple(reasons))
    if len(wanted) == 1:
        return _led_by(wanted.pop(), reasons)

    sides = [value for value in values if any(each.value_id == value.id and each.wants != "show" for each in reasons)]
    action, rule = settle(sides, on_conflict)
    firm = {value.id for value in sides if is_firm(value)}
    firm_first = sorted(reasons, key=lambda reason: reason.value_id not in firm)
    return _led_by(action, [*firm_first, Reason(None, 1.0, "conflict", rule, action)])


def _led_by(action: CorrectionAction, reasons: list[Reason]) -> Verdict:
    return Verdict(action, tuple(sorted(reasons, key=lambda reason: reason.wants != action)))
