"""The log-odds that a picture shows a subject, and what corrections do to them."""

import numpy as np
from numpy.typing import NDArray

from guardian.feed.judge.head import Numbers
from guardian.feed.judge.learning import Rows
from guardian.feed.pictures.phrases import Phrases
from guardian.models.types import Floats

_SLOPE = 112.0  # The model's own, from cosines to log-odds.
_OF_ANYTHING, _SHOWS = 0.5, 0.058
# Pictures of different things seldom pass the first cosine, and those past the second are much the same picture.
_UNLIKE, _ALIKE = 0.62, 0.85
_CLEARLY = 2.5


def margins_for(subject: Floats, pictures: Floats, phrases: Phrases) -> Numbers:
    """A screenshot is close to any subject, so the subject must also fit it better than "a screenshot" does."""
    closeness = (pictures @ subject.T).max(axis=1)
    needed = np.maximum(_SHOWS + _OF_ANYTHING * phrases.as_anything(pictures), phrases.as_writing(pictures))
    return np.asarray(_SLOPE * (closeness - needed), dtype=np.float64)


def likeness(pictures: Floats, others: Floats) -> Numbers:
    """From 0 to 1, with a row for each picture and a column for each of the others."""
    return np.asarray(np.clip((pictures @ others.T - _UNLIKE) / (_ALIKE - _UNLIKE), 0, 1), dtype=np.float64)


def taught(margins: Numbers, alike: Numbers, own: Numbers, said_yes: NDArray[np.bool_]) -> tuple[Numbers, Rows]:
    """A corrected picture, with its `own` margin, goes clearly to the user's side, and takes others as far as they
    are `alike`. Also gives the correction that moved each picture most, or -1."""
    signs = np.where(said_yes, 1, -1)
    moves = alike * signs * np.maximum(_CLEARLY - signs * own, 0)
    moved = np.maximum(moves.max(axis=1), 0) + np.minimum(moves.min(axis=1), 0)
    strongest = (moves * np.sign(moved)[:, None]).argmax(axis=1)
    return margins + moved, np.where(moved != 0, strongest, -1)
