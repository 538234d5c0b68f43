"""Why a post was folded, raised or left alone, in the user's words and Guardian's. Never in the poster's."""

from collections.abc import Sequence
from datetime import datetime

from guardian.companion.chat.answer import Answer
from guardian.store.lineage import link
from policies.values import Value
from policies.verdicts import Case, Protection, Reason, Verdict, ruling_on, threshold
from policies.wording import DONE, STAGES, name_of

_TEACH = "If that was wrong, correct it and I will learn."
_NEVER_FOLDED: dict[Protection, str] = {
    "own": "your own posts",
    "direct": "direct messages",
    "mention": "posts that mention you",
}


def explained(verdict: Verdict, case: Case, values: Sequence[Value], wanted: str, now: datetime) -> Answer:
    """`wanted` is what the user expected of the post: to fold or to raise it."""
    inputs = [link("value", each.value_id) for each in verdict.reasons if each.value_id]
    if verdict.action in ("fold", "raise"):
        return Answer(_why_it_was(verdict), inputs=inputs)
    if verdict.action == "unjudged":
        return Answer("I have not judged this post yet, and until then it shows.")
    opening = f"I did not {wanted} this post"
    if spared := next(filter(None, (_what_spared_it(each, verdict, case) for each in verdict.reasons)), None):
        return Answer(f"{opening}: {spared}.", inputs=inputs)
    able = [each for each in values if each.acts and each.reading.action == wanted]
    if not able:
        return Answer(f"{opening}, as none of your values {wanted}s anything.")
    value, missed = _nearest(able, case, now)
    return Answer(f"{opening}. {missed}", inputs=[link("value", value.id)] if value else [])


def _why_it_was(verdict: Verdict) -> str:
    done, reason = f"I {DONE[verdict.action].lower()} this post", verdict.reasons[0]
    if verdict.waits_folded:
        return f"{done} only until it is judged, as “{reason.statement}” is strict."
    if reason.statement is None or reason.decided_by == "correction":
        return f"{done} because of {STAGES[reason.decided_by]}."
    match = "" if reason.decided_by == "rule" else f", with a match of {reason.score:.0%}"
    stage = STAGES[reason.decided_by] + (f" (picture {reason.picture})" if reason.picture else "")
    return f"{done} because you said “{reason.statement}”. It was decided by {stage}{match}. {_TEACH}"


def _what_spared_it(reason: Reason, verdict: Verdict, case: Case) -> str | None:
    if reason.wants != "show":
        return None
    match reason.decided_by:
        case "protection" if case.protection:
            return f"I never fold {_NEVER_FOLDED[case.protection]}"
        case "correction":
            return "you asked me to show it"
        case "similar_correction":
            return "it is like one that you asked me to show"
        case "exception":
            return f"it falls under an exception to “{reason.statement}”"
        case "conflict":
            sides = dict.fromkeys(f"“{each.statement}”" for each in verdict.reasons if each.statement)
            return f"your wishes pull both ways ({', '.join(sides)}), and then a post is shown"
        case "unseen_picture":
            return f"I have not been able to look at picture {reason.picture}, so I only covered its pictures"
        case "rule":
            return f"you had read it before “{reason.statement}” could judge it"
    return None


def _nearest(values: Sequence[Value], case: Case, now: datetime) -> tuple[Value | None, str]:
    for value in values:
        if not value.applies_at(now) and ruling_on(value, case).outcome in ("met", "judged"):
            state = "is paused" if value.snoozed_until(now) else "is not in force at this time"
            return value, f"It falls under “{name_of(value)}”, but that {state}."
    scored = [each for each in values if each.reading.subject and each.id in case.scores]
    if not scored:
        return None, f"It meets none of your rules. {_TEACH}"
    value = max(scored, key=lambda each: case.scores[each.id].match - threshold(each))
    match, needed = case.scores[value.id].match, threshold(value)
    nearest = f"The nearest value is “{name_of(value)}”, with a match of {int(match * 100)}%"
    if match >= needed:
        return value, f"{nearest}, but the post does not meet its other conditions."
    return value, f"{nearest}, and it takes {needed:.0%}. {_TEACH}"
