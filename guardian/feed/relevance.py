"""Which posts are clearly about a subject, in any language. Stored vectors pick the likeliest, and those are read."""

import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from connectors.errors import UnavailableError
from guardian.feed.gists import gists_of
from guardian.feed.judge.passages import for_models, opening_of
from guardian.feed.judge.space import Space
from guardian.models.types import Entailer
from guardian.store.posts import StoredPost

# benchmarks/search.py measures these. The English space alone would rank other languages last.
_SHARE_OF_MULTILINGUAL = 0.7
_WORTH_READING, _EVEN_ODDS, _LOGITS_A_COSINE = 0.2, 0.3, 30
_READ_AT_MOST = 12
# The more posts there are, the closer the closest comes by chance.
_BAR_IS_ZERO_AT, _BAR_RISES_BY = 250, 0.7
_FEWEST_COUNTED = 30


class Relevance:
    def __init__(self, spaces: tuple[Space, Space], entailer: Entailer) -> None:
        self._spaces, self._entailer = spaces, entailer
        self._read = lru_cache(maxsize=32)(self._logits)

    def about(self, subject: str, posts: Sequence[StoredPost], but: Collection[str] = ()) -> list[StoredPost]:
        """The closest first. No post is embedded for this, and without the small models none is found."""
        subject = for_models(subject)
        with suppress(UnavailableError):
            if any(map(str.isalpha, subject)):
                return self._about(subject, posts, but)
        return []

    def _about(self, subject: str, posts: Sequence[StoredPost], but: Collection[str]) -> list[StoredPost]:
        gists = gists_of(posts, self._spaces, with_pictures=True)
        if not gists.rows:
            return []
        first, second = (
            space.centred(vectors) @ space.direction(subject)
            for space, vectors in zip(self._spaces, (gists.multilingual, gists.english), strict=True)
        )
        leans = _SHARE_OF_MULTILINGUAL * first + (1 - _SHARE_OF_MULTILINGUAL) * second
        embedded = [each for each in posts if each.id in gists.rows]
        rows = [
            row for row in np.argsort(-leans).tolist() if leans[row] >= _WORTH_READING and embedded[row].id not in but
        ]
        if not rows:
            return []

        bar = _BAR_RISES_BY * math.log(max(len(embedded), _FEWEST_COUNTED) / _BAR_IS_ZERO_AT)
        margins = _LOGITS_A_COSINE * (leans[rows] - _EVEN_ODDS) - bar
        texts = tuple(opening_of(embedded[row].post) for row in rows[:_READ_AT_MOST])
        logits = np.array(self._read(subject, texts))
        margins[: len(texts)] += logits
        if np.median(logits) > 0:  # Closeness has proved a good guide to this subject, so it answers for the others.
            margins[len(texts) :] += np.median(logits) / 2
        else:
            margins[len(texts) :] = -1
        return [embedded[rows[at]] for at in np.argsort(-margins, kind="stable").tolist() if margins[at] >= 0]

    def _logits(self, subject: str, texts: tuple[str, ...]) -> list[float]:
        return list(map(float, self._entailer.logits([(text, f"This text is about {subject}.") for text in texts])))
