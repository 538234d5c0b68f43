"""From stored scores to a verdict. Everything that shows a post asks `decide`, so they all agree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from connectors.post import Post
from policies.conditions import Arrival, Judgement, Ruling, is_open_to_pictures, rule_on
from policies.conflicts import ConflictRule, is_firm, settle
from policies.pictures import Unseen, picture_name
from policies.values import Value
from policies.wording import name_of

VerdictAction = Literal["raise", "show", "fold", "unjudged"]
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
class Correction:
    id: str
    post_id: str | None
    action: CorrectionAction
    value_id: str | None
    because: str | None
    at: datetime


@dataclass(frozen=True)
class Score:
    """How well a post matches one value, as the judge recorded it."""

    match: float
    stage: str
    passage: int = 0
    """The one that weighed most."""
    follows: Correction | None = None
    """An earlier correction that weighed more than the passage."""
    exception: str | None = None
    """The value's exception that the post falls under."""
    post_id: str | None = None
    """The post that the passage is in, if this one only answers it."""
    untaught: float | None = None
    """What `match` would be with no corrections."""
    picture: int | None = None
    """The number of the picture that it is the score of, or that its passage was read in."""


@dataclass(frozen=True)
class Reason:
    """It points to what it rests on. `statement` and `evidence` are looked up from there, and never stored."""

    value_id: str | None
    score: float
    decided_by: str
    evidence: str
    wants: CorrectionAction
    """What this reason alone would do with the post."""
    statement: str | None = None
    correction_id: str | None = None
    revision: int | None = None
    """Of the value."""
    post_id: str | None = None
    """Another post that it rests on: the one answered, or the one corrected."""
    passage: int = 0
    picture: int | None = None
    """The number of the picture that it rests on."""


@dataclass(frozen=True)
class Verdict:
    action: VerdictAction
    reasons: tuple[Reason, ...] = ()
    """The deciding reason comes first, and those that it overruled follow."""

    @property
    def waits_folded(self) -> bool:
        """Whether it is folded only until a strict value has judged it."""
        return self.action == "fold" and self.reasons[0].decided_by == "strict"

    @property
    def covers_pictures(self) -> bool:
        """Whether its pictures wait for the user to ask."""
        is_unseen = any(each.decided_by == "unseen_picture" for each in self.reasons)
        return self.action == "fold" or is_unseen

    def without_words(self) -> "Verdict":
        """As it may be stored."""
        return Verdict(self.action, tuple(replace(each, evidence="", statement=None) for each in self.reasons))


@dataclass(frozen=True)
class Case:
    """All that is known about one post. Likes, boost counts, clicks and reading time are not here."""

    post: Post
    came: Arrival
    protection: Protection | None
    scores: Mapping[str, Score]
    correction: Correction | None = None
    likeness: Score | None = None
    """How like the post is to one that the user corrected under no value."""
    is_read: bool = False
    """The judge may never come to such a post, so nothing waits for it."""
    unseen: Mapping[str, Unseen] = field(default_factory=dict)
    """For each strict value, a picture that it has not judged."""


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


def with_pictures(value: Value, of_words: Score | None, of_pictures: Sequence[Score]) -> Score | None:
    """The words decide if they match, and otherwise the best picture. An exception in the words holds for both."""
    needed = threshold(value)
    best = max(
        of_pictures,
        key=lambda each: (each.match >= needed, each.match >= needed and not each.exception, each.match),
        default=None,
    )
    if best is None or (of_words and of_words.match >= needed):
        return of_words
    if best.match >= needed:
        return replace(best, exception=best.exception or (of_words.exception if of_words else None))
    if of_words and not of_words.follows and (best.follows or best.match > max(of_words.match, DOUBT)):
        return replace(best, exception=of_words.exception)
    return of_words


def with_parent(
    reply: Post, own: Mapping[str, Score], parent_id: str, parent: Mapping[str, Score], values: Sequence[Value]
) -> dict[str, Score]:
    """A short reply ("what a finish!") is about what it answers. Its tone is its own."""
    scores = dict(own)
    if len(reply.text) <= _SHORT_REPLY:
        for value in values:
            mine, theirs = own.get(value.id), parent.get(value.id)
            if (
                mine
                and theirs
                and mine.match < threshold(value) <= theirs.match
                and value.reading.judged.kind != "tone"
            ):
                scores[value.id] = replace(theirs, stage="parent", post_id=theirs.post_id or parent_id)
    return scores


def ruling_on(value: Value, case: Case) -> Ruling:
    """Whatever the time."""
    score = case.scores.get(value.id)
    judged = None
    if score:
        matches, taught = score.match >= threshold(value), score.follows is not None
        judged = Judgement(matches, score.exception, taught, in_doubt=score.match >= DOUBT)
    return rule_on(value.reading, case.post, case.came, judged)


def decide(case: Case, values: Sequence[Value], local_now: datetime, on_conflict: ConflictRule = "show") -> Verdict:
    """A reason that rests on someone's words points to them. Only a rule gives its evidence here."""
    acting = [value for value in values if value.applies_at(local_now)]
    rulings = [(value, ruling_on(value, case)) for value in acting]
    reasons = [reason for value, ruling in rulings if (reason := _reason_from(value, ruling, case))]
    reasons += [Reason(None, 1.0, "server_filter", title, "fold") for title in case.post.server_filters]
    if (like := case.likeness) and like.follows and not case.correction:
        reasons.append(_scored(None, like, like.follows.action))
    reasons.sort(key=lambda reason: -reason.score)

    waiting = not case.is_read and any(each.outcome == "waiting" for _, each in rulings)
    verdict = _weigh(reasons, acting, on_conflict, waiting=waiting)
    if correction := case.correction:
        named = next((value for value in values if value.id == correction.value_id), None)
        own = replace(_under(named, 1.0, "correction", correction.action), correction_id=correction.id)
        verdict = Verdict(correction.action, (own, *reasons))
    if verdict.action == "fold" and case.protection:
        shield = Reason(None, 1.0, "protection", _PROTECTED_BECAUSE[case.protection], "show")
        return Verdict("show", (shield, *verdict.reasons))
    return verdict


def _reason_from(value: Value, ruling: Ruling, case: Case) -> Reason | None:
    wants: CorrectionAction = "fold" if value.reading.action == "fold" else "raise"
    score, unseen = case.scores.get(value.id), case.unseen.get(value.id)
    could_change = ruling.outcome == "outside" or (ruling.outcome == "waiting" and case.is_read)
    if unseen and could_change and wants == "fold" and is_open_to_pictures(value.reading, case.post, case.came):
        return _for_want_of(unseen, value, case)
    match ruling.outcome:
        case "met":
            return _under(value, 1.0, "rule", wants, ruling.why)
        case "excepted" if score and score.exception and score.picture:
            why = f"{ruling.why} That goes by {picture_name(case.post, score.picture)}, as an AI saw it."
            return replace(_under(value, score.match, "exception", "show", why), picture=score.picture)
        case "excepted":
            return _under(value, score.match if score and score.exception else 1.0, "exception", "show", ruling.why)
        case "waiting" if case.is_read:
            return _under(value, 0.0, "rule", "show", "You have read this post, and this value has not judged it.")
        case "waiting" if value.reading.strict and wants == "fold":
            return _under(value, 0.0, "strict", wants, "Not judged yet.")
        case "judged" if score:
            return _scored(value, score, wants)
        case "outside" if score and score.follows:
            untaught = Score(score.untaught or score.match, score.stage, exception=score.exception)
            if ruling_on(value, replace(case, scores={value.id: untaught})).outcome in ("met", "judged"):
                return _scored(value, score, "show")
    return None


def _for_want_of(unseen: Unseen, value: Value, case: Case) -> Reason:
    """The post waits for a look that is coming. If none is, it goes by its words, and only its pictures are covered."""
    why = unseen.in_words(case.post)
    if unseen.fault or case.is_read:
        reason = _under(value, 0.0, "unseen_picture", "show", f"{why} The post's pictures stay covered.")
    else:
        reason = _under(value, 0.0, "strict", "fold", why)
    return replace(reason, picture=unseen.number)


def _under(value: Value | None, score: float, stage: str, wants: CorrectionAction, rule: str = "") -> Reason:
    if value is None:
        return Reason(None, score, stage, rule, wants)
    return Reason(value.id, score, stage, rule, wants, name_of(value), revision=value.revision)


def _scored(value: Value | None, score: Score, wants: CorrectionAction) -> Reason:
    reason = _under(value, score.match, score.stage, wants)
    reason = replace(reason, post_id=score.post_id, passage=score.passage, picture=score.picture)
    if score.follows and not score.post_id:
        return replace(
            reason, decided_by="similar_correction", correction_id=score.follows.id, post_id=score.follows.post_id
        )
    return reason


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
