"""Carries corrections that belong to no value over to posts much like theirs."""

from collections.abc import Sequence

from guardian.feed.judge import head
from guardian.feed.judge.assessment import best_passages
from guardian.feed.judge.survey import Survey
from guardian.store.scores import StoredScore
from policies.verdicts import MATCH, Correction

_UNLIKE = StoredScore("", 0.0, "embedding", 0, None, None)


def likeness_scores(survey: Survey, newest_first: Sequence[Correction]) -> dict[str, StoredScore]:
    by_row = {row: each for each in reversed(newest_first) for row in survey.rows_of_post.get(each.post_id or "", ())}
    if not by_row:
        return dict.fromkeys(survey.window.rows_of, _UNLIKE)
    nearest, margins = head.most_alike(survey.features, list(by_row))
    corrected = list(by_row.values())
    followed = [corrected[index] for index in nearest]
    return {
        text: StoredScore("", match, "embedding", position, int(followed[row].id), None)
        if match >= MATCH and followed[row].action != "show"
        else _UNLIKE
        for text, (position, row, match) in best_passages(survey, head.to_score(margins)).items()
    }
