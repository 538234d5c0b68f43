"""Spreads the entailment model's answers and the user's corrections over similar passages."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from guardian.models.types import Floats

VERSION = 1
_CLIP = 6.0
_THRESHOLD = -2.0


@dataclass(frozen=True)
class Estimate:
    match: Floats
    taught_by: NDArray[np.intp]
    """The row of the correction that weighed most, or -1."""


def estimate(vectors: Floats, prior: Floats, answers: Mapping[int, float], lessons: Mapping[int, bool]) -> Estimate:
    labels = {row: float(np.clip(logit, -_CLIP, _CLIP)) for row, logit in answers.items()}
    labels |= {row: _CLIP if matches else -_CLIP for row, matches in lessons.items()}
    logits = 20 * (prior - 0.55)
    if len(labels) > 1:
        rows, known = list(labels), np.array(list(labels.values()))
        centred = vectors - vectors.mean(axis=0)
        kernel = centred @ centred[rows].T
        inverse = np.linalg.inv(kernel[rows] + np.eye(len(rows)))
        weights = inverse @ (known - known.mean())
        logits = known.mean() + kernel @ weights
        logits[rows] = 0.7 * (known - weights / np.diag(inverse)) + 0.3 * known
    return Estimate((1 / (1 + np.exp(_THRESHOLD - logits))).astype(np.float32), np.full(len(vectors), -1))
