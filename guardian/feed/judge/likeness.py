"""Carries corrections that belong to no value over to posts much like theirs."""

from collections.abc import Sequence

from guardian.feed.judge import head
from guardian.feed.judge.assessment import best_passages
from guardian.feed.judge.learning import most_alike
from guardian.feed.judge.survey import Survey
from guardian.store.scores import StoredScore
from policies.verdicts import Correction

_UNLIKE = StoredScore("", 0.0, "embedding", 0, None, None)


def likeness_scores(survey: Survey, newest_first: Sequence[Correction]) -> dict[str, StoredScore]:
    """A post follows the nearest correction. A "show" counts only where another would have folded or raised it."""
    by_row = {row: each for each in reversed(newest_first) for row in survey.rows_of_post.get(each.post_id or "", ())}
    acting = [row for row, each in by_row.items() if each.action != "show"]
    if not acting:
        return dict.fromkeys(survey.window.rows_of, _UNLIKE)
    nearest, margins = most_alike(survey.features, list(by_row))
    is_touched = most_alike(survey.features, acting)[1] >= 0
    corrected = list(by_row.values())
    return {
        text: StoredScore("", match, "embedding", position, int(corrected[nearest[row]].id), None) if match else _UNLIKE
        for text, (position, row, match) in best_passages(survey, head.to_score(margins) * is_touched).items()
    }
