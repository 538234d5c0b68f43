"""Fits the .npz files to the examples. Reading them takes a few minutes, so the result ships with the package.

After a change to the examples, run `python -m guardian.models.signs.fitting`.
"""

import hashlib
import json
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, get_args

import numpy as np

from guardian.models.embeddings import POST_EMBEDDER, SentenceEmbedder
from guardian.models.entailment import ENTAILER, ZeroShotEntailer
from guardian.models.signs import NONE, SUBJECT_WEIGHT, Subject, unit
from guardian.models.types import Floats

FOLDER = Path(__file__).parent
_RIDGE = 0.1
_Vectors = Callable[[Sequence[str]], Floats]


def examples_of(subject: Subject) -> dict[str, str]:
    """Each sentence's kind."""
    groups = tomllib.loads((FOLDER / f"{subject}.toml").read_text(encoding="utf-8"))
    return {sentence: kind for kind, lines in groups.items() for sentence in lines.splitlines()}


def fingerprint(examples: dict[str, str]) -> str:
    return hashlib.sha256(json.dumps(examples).encode()).hexdigest()[:16]


def packed(vectors: Floats, name: str) -> dict[str, Any]:
    """What `Space.unpacked` reads. Six bits a number keep the file small."""
    centre, spread = vectors.mean(axis=0), vectors.std(axis=0)
    scaled = (vectors - centre) / spread
    rounded = np.round(scaled / np.abs(scaled).max(axis=1, keepdims=True) * 31).astype(np.int8)
    return {name: rounded, f"{name}_centre": centre, f"{name}_spread": spread}


def fit(subject: Subject, embed: _Vectors, read: _Vectors) -> None:
    examples = examples_of(subject)
    kinds = [*sorted(set(examples.values()) - {NONE}), NONE]
    answers = np.eye(len(kinds))[[kinds.index(kind) for kind in examples.values()]]
    saved: dict[str, Any] = {"kinds": kinds, "fingerprint": fingerprint(examples)}
    kernel = np.ones((len(examples), len(examples)))
    for name, vectors_of, weights in (("embedded", embed, "rough_weights"), ("read", read, "weights")):
        saved |= packed(vectors_of(list(examples)), name)
        kernel = kernel**SUBJECT_WEIGHT * np.exp(unit(saved[name]) @ unit(saved[name]).T - 1)
        saved[weights] = np.linalg.solve(kernel + _RIDGE * np.eye(len(kernel)), answers).astype(np.float32)
    np.savez_compressed(FOLDER / f"{subject}.npz", **saved)


if __name__ == "__main__":
    embedder, reader = SentenceEmbedder(POST_EMBEDDER), ZeroShotEntailer(ENTAILER)
    for each in get_args(Subject):
        fit(each, embedder.embed, reader.states)
