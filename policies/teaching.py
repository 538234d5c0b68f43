"""What a correction teaches, and which posts are worth asking about."""

from collections.abc import Sequence

from policies.values import Value
from policies.verdicts import DOUBT, Case, CorrectionAction, covers_author, threshold

QUESTIONS_A_DAY = 5
_DOUBTFUL_WITHIN = 0.25


def lessons_from(action: CorrectionAction, named: Value | None, case: Case, values: Sequence[Value]) -> dict[str, bool]:
    """For each value that the correction bears on, whether the post matches it."""
    if named:
        return {named.id: named.reading.action == action} if _can_learn(named, case) else {}
    scored = [
        (value, case.scores[value.id].match) for value in values if value.id in case.scores and _can_learn(value, case)
    ]
    lessons = {
        value.id: False for value, match in scored if match >= threshold(value) and value.reading.action != action
    }
    # With no value named, only one that came close is taken to be meant: the user may mean none of them.
    close = [(match, value.id) for value, match in scored if value.reading.action == action and match >= DOUBT]
    return lessons | {max(close)[1]: True} if close else lessons


def doubt_about(case: Case, value: Value) -> float:
    """From 0, not worth a question, to 1. A strict value is never asked about: the question would show the spoiler."""
    score = case.scores.get(value.id)
    if score is None or case.correction or case.protection or value.reading.strict or not _can_learn(value, case):
        return 0.0
    return max(0.0, 1 - abs(score.match - threshold(value)) / _DOUBTFUL_WITHIN)


def _can_learn(value: Value, case: Case) -> bool:
    return value.is_judged and covers_author(value, case.handle)
