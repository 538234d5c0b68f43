"""What corrections do to a value's margins: each moves the value's threshold a little, and similar passages more.

It is kernel logistic regression that starts from the head's margins. It is fitted anew each time, so undoing a
correction leaves no trace, and one correction can pull only so hard, so a slip does little harm.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from guardian.feed.judge.head import Numbers, to_score
from guardian.models.types import Floats

Rows = NDArray[np.intp]

# How far one correction can move every passage, a passage with a cosine of 1 to its own, and its own besides.
_ON_ALL, _ON_SIMILAR, _ON_ITSELF = 0.1, 3.0, 2.0
# A wrong fold costs more than a missed one, so a passage that does not match is wanted this far below the threshold.
_CLEARLY_NOT = 4.0
_ROUNDS = 100
_TELLING = 0.5
_MUCH_ALIKE, _ALIKE_SLOPE = 0.5, 7.2


@dataclass(frozen=True)
class Corrected:
    margins: Numbers
    lifted_by: Rows
    """The row of the similar correction that gave more of the margin than the passage itself did, or -1."""
    lowered_by: Rows
    """The row of the similar correction that took most from the margin, or -1."""


def corrected(features: Floats, margins: Numbers, matches: Mapping[int, bool]) -> Corrected:
    if not matches:
        return Corrected(margins, np.full(len(margins), -1), np.full(len(margins), -1))
    rows, said_yes = np.array(list(matches)), np.array(list(matches.values()))
    similar = _ON_SIMILAR * (features @ features[rows].T).astype(float)
    kernel = _ON_ALL + similar[rows] + _ON_ITSELF * np.eye(len(rows))
    pulls = _pulls(kernel, margins[rows] + _CLEARLY_NOT * ~said_yes, said_yes)
    moved = margins + (_ON_ALL + similar) @ pulls

    effects = np.maximum(similar, 0) * pulls
    lifted_by = np.where(effects.max(axis=1) > np.maximum(margins, _TELLING), rows[effects.argmax(axis=1)], -1)
    lowered_by = np.where(effects.min(axis=1) < -_TELLING, rows[effects.argmin(axis=1)], -1)

    # A passage much like a corrected one goes the same way, whatever the head makes of it.
    nearest, likeness = most_alike(features, rows.tolist())
    signs = np.where(said_yes[nearest], 1, -1)
    follows = (likeness > 0) & (signs * moved < likeness)
    return Corrected(
        np.where(follows, signs * likeness, moved),
        np.where(follows & (signs > 0), rows[nearest], lifted_by),
        np.where((likeness > 0) & (signs < 0), rows[nearest], lowered_by),
    )


def most_alike(features: Floats, rows: list[int]) -> tuple[Rows, Numbers]:
    """For each passage, which of `rows` is nearest, and a margin that is above 0 if they are much alike."""
    closeness = features @ features[rows].T
    return closeness.argmax(axis=1), _ALIKE_SLOPE * (closeness.max(axis=1).astype(float) - _MUCH_ALIKE)


def _pulls(kernel: Numbers, margins: Numbers, said_yes: NDArray[np.bool_]) -> Numbers:
    """From -1 to 1: the doubt that is left about each correction, once all have pulled.

    Newton's method with the loss's greatest curvature, 1/4, in place of its own. So no round can overshoot.
    """
    inverse, pulls = np.linalg.inv(kernel + 4 * np.eye(len(margins))), np.zeros(len(margins))
    for _ in range(_ROUNDS):
        moves = kernel @ pulls
        pulls = inverse @ (moves + 4 * (said_yes - to_score(margins + moves)))
    return pulls
