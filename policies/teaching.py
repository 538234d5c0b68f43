"""What a correction teaches, and which posts are worth asking about."""

from collections.abc import Sequence

from policies.conditions import concerns
from policies.values import Value
from policies.verdicts import DOUBT, Case, CorrectionAction, ruling_on, threshold

QUESTIONS_A_DAY = 5
_DOUBTFUL_WITHIN = 0.25


def lessons_from(action: CorrectionAction, named: Value | None, case: Case, values: Sequence[Value]) -> dict[str, bool]:
    """For each value that the correction bears on, whether the post matches what the judge was asked."""
    learning = [value for value in values if _can_learn(value, case)]
    falls_under = {
        value.id: False
        for value in learning
        if value.reading.action != action and ruling_on(value, case).outcome in ("met", "judged")
    }
    if named:
        # To unfold a post speaks against every value that folds it, whichever is named.
        folding = {value.id for value in learning if value.reading.action == named.reading.action == "fold"}
        falls_under = {value_id: False for value_id in falls_under if value_id in folding}
        falls_under[named.id] = named.reading.action == action
    else:
        # Only a value that came close is taken to be meant: the user may mean none of them.
        near = [(_fit(value, case), value.id) for value in learning if value.reading.action == action]
        falls_under |= {max(near)[1]: True} if near and max(near)[0] >= DOUBT else {}
    return {each.id: falls_under[each.id] != each.reading.spares_matches for each in learning if each.id in falls_under}


def doubt_about(case: Case, value: Value) -> float:
    """From 0, not worth a question, to 1. A strict value is never asked about: the question would show the spoiler."""
    score = case.scores.get(value.id)
    if score is None or case.correction or case.protection or value.reading.strict or not _can_learn(value, case):
        return 0.0
    return max(0.0, 1 - abs(score.match - threshold(value)) / _DOUBTFUL_WITHIN)


def _fit(value: Value, case: Case) -> float:
    """How nearly the post falls under the value, from 0 to 1."""
    score = case.scores.get(value.id)
    if ruling_on(value, case).outcome == "met":
        return 1.0
    if score is None:
        return 0.0
    return 1 - score.match if value.reading.spares_matches else score.match


def _can_learn(value: Value, case: Case) -> bool:
    return value.is_judged and concerns(value.reading, case.post, case.came)
