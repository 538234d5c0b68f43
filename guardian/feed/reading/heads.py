"""Two small classifiers, fitted on first use to the example files beside this one.

The examples are model-written and model-labelled.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from threading import Lock
from typing import Any

import numpy as np

from guardian.feed.reading.clauses import LEADS, split_clauses
from guardian.feed.reading.phrases import tag
from guardian.feed.reading.wishes import main_wish
from guardian.models.types import Embedder, Floats

_EMBEDDING_WEIGHT = 3.0
_fitted: dict[str, "Heads"] = {}
_fitting = Lock()


@dataclass(frozen=True)
class Heads:
    vectoriser: Any
    action: Any
    kind: Any

    def chances(self, statement: str, embedding: Floats) -> dict[str, float]:
        """The probability of fold, raise and none."""
        cues = self.vectoriser.transform([_cue_features(statement)])
        row = np.hstack([embedding[None] * _EMBEDDING_WEIGHT, cues])
        return dict(zip(self.action.classes_.tolist(), self.action.predict_proba(row)[0].tolist(), strict=True))

    def is_tone(self, subject_embedding: Floats) -> bool:
        return bool(self.kind.predict(subject_embedding[None])[0] == "tone")


def heads_for(embedder: Embedder) -> Heads:
    with _fitting:
        if embedder.name not in _fitted:
            _fitted[embedder.name] = fit_heads(embedder, examples("actions"), examples("kinds"))
        return _fitted[embedder.name]


def fit_heads(embedder: Embedder, actions: Sequence[tuple[str, str]], kinds: Sequence[tuple[str, str]]) -> Heads:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import threadpool_limits

    statements, labels = zip(*actions, strict=True)
    subjects, subject_kinds = zip(*kinds, strict=True)
    vectoriser = DictVectorizer(sparse=False)
    cues = vectoriser.fit_transform([_cue_features(statement) for statement in statements])
    rows = np.hstack([embedder.embed([plain(statement) for statement in statements]) * _EMBEDDING_WEIGHT, cues])
    subject_rows = embedder.embed(subjects)
    with threadpool_limits(1):  # On matrices this small, threads only wait for each other.
        action = LogisticRegression(C=3, max_iter=300).fit(rows, labels)
        kind = LogisticRegression(C=10, max_iter=300).fit(subject_rows, subject_kinds)
    return Heads(vectoriser, action, kind)


def plain(statement: str) -> str:
    """The words alone, so that capitals, emoji and punctuation cannot sway the embedding."""
    return " ".join(phrase.text.lower() for phrase in tag(statement)[1] if not phrase.has("break", "comma"))


@cache
def examples(name: str) -> tuple[tuple[str, str], ...]:
    """(text, label) pairs, from a file in which a `[label]` line heads each group."""
    pairs, label = [], ""
    for line in files("guardian.feed.reading").joinpath("examples", f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            pairs += [(text.strip(), label) for text in line.split("|")]
    return tuple(pairs)


def _cue_features(statement: str) -> dict[str, float]:
    phrases = tag(statement)[1]
    wish = main_wish(list(split_clauses(phrases)))
    features = {f"force {wish.force.name}": 1.0, f"sign {wish.sign}": 1.0, f"{wish.force.name} {wish.sign}": 1.0}
    features |= {f"lead {role}": 0.5 for role in LEADS if wish.clause.has(role)}
    features |= {role: 1.0 for role in ("feed", "handle", "conduct") if any(p.has(role) for p in phrases)}
    features |= {f"word {word}": 0.4 for phrase in phrases if phrase.roles for word in phrase.key.split()}
    if wish.clause.lead and wish.clause.subject:
        features[f"before subject {wish.clause.lead[-1].key}"] = 0.7
    return features
