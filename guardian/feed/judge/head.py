"""A value's head: ridge regression that spreads the entailment model's answers over similar passages.

A row is a passage. `features` are its unit vectors, `lean` is its cosine to the subject, and its margin is the log-odds
that it matches. The head is fitted anew from the answers each time.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from guardian.models.types import Floats

Numbers = NDArray[np.float64]

_FIRST_VERDICT_LEAN, _FIRST_VERDICT_SLOPE = 0.3, 12.0
_ASK_SHARE, _ASK_AT_LEAST, _ASK_PER_HIT, _ASK_LEAN_WEIGHT = 0.35, 32, 2, 0.4
_RIDGE, _WHOLE_FEED = 3.0, 0.01
_UNASKED = -8.0
_OWN_ANSWER_WEIGHT, _NEIGHBOURS_WEIGHT, _LEAN_WEIGHT, _THRESHOLD = 0.36, 12.0, 2.4, 3.5
# A clear match needs no similar passages.
_LONE_LEAN_WEIGHT, _LONE_THRESHOLD = 20.0, 10.5
_STAND_IN_LEAN, _STAND_IN_SLOPE = 0.25, 30.0


def to_score(margins: Numbers) -> Numbers:
    return np.asarray(1 / (1 + np.exp(-margins)))


def first_margins(lean: Floats) -> Numbers:
    """Before any answers. Cautious: it finds few of the matches, and is seldom wrong."""
    return np.asarray(_FIRST_VERDICT_SLOPE * (lean - _FIRST_VERDICT_LEAN), dtype=np.float64)


def with_stand_ins(answers: Mapping[int, float], lean: Floats) -> dict[int, float]:
    """The entailment model says no to a subject that it cannot read, so closeness may say yes in its place."""
    return {row: max(logit, _STAND_IN_SLOPE * (float(lean[row]) - _STAND_IN_LEAN)) for row, logit in answers.items()}


def fitted(features: Floats, answers: Mapping[int, float]) -> Numbers:
    """The chance of a yes that the other passages' answers predict for each. Its own answer is left out.

    It starts from 0, so it never assumes that the feed holds a match.
    """
    asked, chances = list(answers), to_score(np.array(list(answers.values())))
    known = features[asked].astype(float)
    inverse = np.linalg.inv(known @ known.T + _WHOLE_FEED + _RIDGE * np.eye(len(asked)))
    weights = inverse @ chances
    predicted: Numbers = features @ (known.T @ weights) + _WHOLE_FEED * weights.sum()
    predicted[asked] = chances - weights / np.diag(inverse)
    return predicted


def margins_of(by_neighbours: Numbers, lean: Floats, answers: Mapping[int, float]) -> Numbers:
    own = np.full(len(lean), _UNASKED)
    own[list(answers)] = list(answers.values())
    together = _OWN_ANSWER_WEIGHT * own + _NEIGHBOURS_WEIGHT * by_neighbours + _LEAN_WEIGHT * lean - _THRESHOLD
    alone = _OWN_ANSWER_WEIGHT * (own + _LONE_LEAN_WEIGHT * lean - _LONE_THRESHOLD)
    return np.asarray(np.maximum(together, alone))


def worth_asking(by_neighbours: Numbers, lean: Floats, answers: Mapping[int, float]) -> list[int]:
    """The likeliest matches that have no answer yet, up to a quota that grows with the matches found."""
    hits = sum(logit > 0 for logit in answers.values())
    quota = int(max(_ASK_AT_LEAST, _ASK_SHARE * len(lean), _ASK_PER_HIT * hits))
    likeliest = np.argsort(-(by_neighbours + _ASK_LEAN_WEIGHT * lean)).tolist()
    unasked = [row for row in likeliest if row not in answers]
    # A newcomer near the top gets its turn even when the quota is spent.
    near_the_top = sum(row not in answers for row in likeliest[: quota // 2])
    return unasked[: max(quota - len(answers), near_the_top)]
