"""Fits weights.npz to the examples. Embedding them takes a minute or two, so the result ships with the package.

After a change to the examples, run `python -m guardian.feed.briefing.personal.fitting`.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from guardian.feed.briefing.personal.reader import EMBEDDERS, KINDS, WEIGHTS
from guardian.feed.gists import Gists
from guardian.feed.judge.passages import for_models, passages_of
from guardian.feed.judge.space import unit
from guardian.models import signs
from guardian.models.embeddings import SentenceEmbedder
from guardian.models.signs.fitting import fingerprint, packed
from guardian.models.types import Embedder, Floats

FOLDER = Path(__file__).parent
_RIDGE = 0.03


def examples() -> dict[str, str]:
    """Each post's kind. A file's first line says what it holds."""
    return {
        text: kind
        for kind in (*KINDS, signs.NONE)
        for text in (FOLDER / "examples" / f"{kind}.txt").read_text(encoding="utf-8").splitlines()[1:]
    }


def gists_of_texts(texts: Sequence[str], multilingual: Embedder, english: Embedder) -> Gists:
    """What `gists_of` would give for posts with these texts, with no record or index. A text is its own id."""
    worded = {
        text: own
        for text in texts
        if (own := [each for each in map(for_models, passages_of(text)) if any(map(str.isalpha, each))])
    }
    starts = np.cumsum([0, *map(len, worded.values())])[:-1]

    def means(embedder: Embedder, prefix: str) -> Floats:
        return unit(np.add.reduceat(embedder.embed([prefix + each for own in worded.values() for each in own]), starts))

    rows = {text: row for row, text in enumerate(worded)}
    return Gists(rows, means(multilingual, ""), means(english, "query: "), is_whole=True)


def fitted(kinds: dict[str, str], gists: Gists) -> dict[str, Any]:
    """What `Head.unpacked` reads."""
    gists = gists.of(list(kinds))
    saved = packed(gists.multilingual, "multilingual") | packed(gists.english, "english")
    both = np.hstack([signs.unit(saved["multilingual"]), signs.unit(saved["english"])])
    kernel = np.exp(both @ both.T - 2) + _RIDGE * np.eye(len(both))
    # Each kind's lead over "none", plus 1.
    answers = [[(kinds[text] == kind) + (kinds[text] != signs.NONE) for kind in KINDS] for text in gists.rows]
    return saved | {"weights": np.linalg.solve(kernel, answers).astype(np.float32), "fingerprint": fingerprint(kinds)}


def fit(multilingual: Embedder, english: Embedder) -> None:
    kinds = examples()
    np.savez_compressed(FOLDER / WEIGHTS, **fitted(kinds, gists_of_texts(list(kinds), multilingual, english)))


if __name__ == "__main__":
    fit(*map(SentenceEmbedder, EMBEDDERS))
