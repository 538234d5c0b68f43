"""When in the day a thing usually happens, by the examples that its title is nearest to."""

import tomllib
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import Literal

from guardian.models.types import Embedder, Floats

Occasion = Literal["early", "office", "evening", "any"]
_NEAREST = 3
_NEAR, _CLEAR_LEAD = 0.62, 0.04


def occasion_of(title: str, embedder: Embedder) -> Occasion:
    vector = embedder.embed([title.lower()])[0]
    nearest = {kind: sorted((rows @ vector).tolist(), reverse=True) for kind, rows in _examples(embedder.embed).items()}
    scores = {kind: (each[0] + sum(each[:_NEAREST]) / _NEAREST) / 2 for kind, each in nearest.items()}
    best, second, *_ = sorted(scores, key=scores.__getitem__, reverse=True)
    return best if nearest[best][0] >= _NEAR and scores[best] - scores[second] >= _CLEAR_LEAD else "any"


@cache
def _examples(embed: Callable[[Sequence[str]], Floats]) -> dict[Occasion, Floats]:
    listed = tomllib.loads(files(__package__).joinpath("occasions.toml").read_text(encoding="utf-8"))
    return {kind: embed(listed[kind].lower().split(", ")) for kind in ("early", "office", "evening", "any")}
