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
from guardian.feed.reading.phrases import names_a_deed, tag
from guardian.feed.reading.wishes import Force, Wish, main_wish
from guardian.models.types import Embedder, Floats

_EMBEDDING_WEIGHT = 3.0
_TONE_BAR = 0.55  # Names that the model does not know fall near a half, and are subjects.
_fitted: dict[str, "Heads"] = {}
_fitting = Lock()


@dataclass(frozen=True)
class Heads:
    vectoriser: Any
    feed: Any
    direction: Any
    kind: Any

    def about_feed(self, statement: str, embedding: Floats) -> float:
        """The chance that the sentence is about the feed, rather than the companion or the user's life."""
        cues = self.vectoriser.transform([_cue_features(statement)])
        row = np.hstack([embedding[None] * _EMBEDDING_WEIGHT, cues])
        return float(self.feed.predict_proba(row)[0, 1])

    def rising(self, frame_embedding: Floats) -> float:
        """The chance that a wish about the feed is for more. It sees no cues, so it is a second opinion."""
        return float(self.direction.predict_proba(frame_embedding[None])[0, 1])

    def is_tone(self, subject_embedding: Floats) -> bool:
        return bool(self.kind.predict_proba(subject_embedding[None])[0, 1] > _TONE_BAR)


def heads_for(embedder: Embedder) -> Heads:
    with _fitting:
        if embedder.name not in _fitted:
            _fitted[embedder.name] = fit_heads(embedder, examples("actions"), examples("kinds"))
        return _fitted[embedder.name]


def fit_heads(embedder: Embedder, actions: Sequence[tuple[str, str]], kinds: Sequence[tuple[str, str]]) -> Heads:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    statements, labels = zip(*actions, strict=True)
    subjects, subject_kinds = zip(*kinds, strict=True)
    vectoriser = DictVectorizer(sparse=False)
    cues = vectoriser.fit_transform([_cue_features(statement) for statement in statements])
    rows = np.hstack([embedder.embed([plain(statement) for statement in statements]) * _EMBEDDING_WEIGHT, cues])
    frames = {frame(text, _wish(text)): label == "raise" for text, label in actions if label != "none"}
    frames |= {text: label == "raise" for text, label in examples("directions")}

    def fit(features: Floats, answers: Sequence[bool], c: float) -> Any:
        return LogisticRegression(C=c, solver="liblinear", random_state=0).fit(features, answers)

    return Heads(
        vectoriser,
        feed=fit(rows, [label != "none" for label in labels], 3),
        direction=fit(embedder.embed(list(frames)), list(frames.values()), 10),
        kind=fit(embedder.embed(subjects), [kind == "tone" for kind in subject_kinds], 10),
    )


def frame(statement: str, wish: Wish) -> str:
    """The sentence with a short subject blanked, so that liking cats and fearing war do not pass for a direction."""
    text, subject = plain(statement), plain(wish.subject)
    return text.replace(subject, "this") if wish.is_tidy and subject not in {"", text} else text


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


def _wish(statement: str) -> Wish:
    return main_wish(list(split_clauses(tag(statement)[1])))


def _cue_features(statement: str) -> dict[str, float]:
    phrases = tag(statement)[1]
    wish = _wish(statement)
    features = {f"force {wish.force.name}": 1.0, f"{wish.force.name} {wish.sign}": 0.5}
    features |= {f"lead {role}": 0.5 for role in LEADS if wish.clause.has(role)}
    features |= {role: 1.0 for role in ("feed", "handle", "conduct") if any(p.has(role) for p in phrases)}
    features |= {f"word {word}": 0.3 for phrase in phrases if phrase.roles for word in phrase.key.split()}
    clause = wish.clause
    if clause.lead and clause.subject:
        features[f"before subject {clause.lead[-1].key.split()[-1]}"] = 1.0
    shapes = {
        "bare verb": wish.force == Force.NONE and not clause.tail and not clause.has("opener"),
        "seeing": clause.has("see") or wish.force == Force.ORDER,
        "tidy": wish.is_tidy and wish.force > Force.NONE,
        "personal subject": any(phrase.has("me", "you") for phrase in clause.subject),
        "deed": names_a_deed(phrases),
        "you": any(phrase.has("you") for phrase in phrases),
    }
    return features | {shape: 1.0 for shape, present in shapes.items() if present}
