"""Fits the classifiers to the files in examples/, which are model-written and model-labelled.

Embedding the examples takes too long to do at first use, so the weights ship with the package.
After a change to the examples, the cues or the grammar, refresh them:

    python -m guardian.feed.reading
"""

import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from guardian.feed.reading.features import cue_features, frame, plain, wish_in
from guardian.feed.reading.heads import Head, Heads, shipped_heads
from guardian.models.types import Embedder

# A text to embed, its cue features and the right answer.
Case = tuple[str, dict[str, float], bool]

# Scales the embedding against the cue features, and so sets how hard each is regularised.
_EMBEDDING_SCALE = 3.0
_refitted: dict[str, Heads] = {}


def heads_for(embedder: Embedder) -> Heads:
    """The shipped weights, or for another embedder than theirs, weights fitted now."""
    if embedder.name == shipped_heads().embedder:
        return shipped_heads()
    if embedder.name not in _refitted:
        _refitted[embedder.name] = fit_heads(embedder)
    return _refitted[embedder.name]


def fit_heads(embedder: Embedder) -> Heads:
    cases = training_cases()
    return Heads(embedder.name, fingerprint(cases), **{name: _fit(cases[name], embedder) for name in cases})


def training_cases() -> dict[str, list[Case]]:
    actions = _examples("actions")
    frames = [(frame(text, wish_in(text)), label) for text, label in actions if label != "none"]
    return {
        "feed": [(plain(text), cue_features(text), label != "none") for text, label in actions],
        "rising": [(text, {}, label == "raise") for text, label in dict.fromkeys(frames + _examples("directions"))],
        "tone": [(text.lower(), {}, label == "tone") for text, label in _examples("kinds")],
    }


def fingerprint(cases: dict[str, list[Case]]) -> str:
    return hashlib.sha256(json.dumps(cases, sort_keys=True).encode()).hexdigest()[:16]


def _fit(cases: Sequence[Case], embedder: Embedder) -> Head:
    from sklearn.linear_model import LogisticRegression

    texts, cues, answers = zip(*cases, strict=True)
    names = sorted({name for features in cues for name in features})
    embeddings = embedder.embed(texts) * _EMBEDDING_SCALE
    rows = np.hstack([embeddings, [[features.get(name, 0) for name in names] for features in cues]])
    model = LogisticRegression(C=2 if names else 1, solver="liblinear", random_state=0).fit(rows, answers)
    weights, cue_weights = np.split(model.coef_[0], [embeddings.shape[1]])
    return Head(
        bias=round(float(model.intercept_[0]), 3),
        weights=(weights * _EMBEDDING_SCALE).round(3).tolist(),
        cue_weights=dict(zip(names, cue_weights.round(3).tolist(), strict=True)),
    )


def _examples(name: str) -> list[tuple[str, str]]:
    """(text, label) pairs, from a file in which a `[label]` line heads each group."""
    pairs, label = [], ""
    for line in files("guardian.feed.reading").joinpath("examples", f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            pairs += [(text.strip(), label) for text in line.split("|")]
    return pairs
