"""Finds what bears on a situation without answering it: "a steak house" calls up "I don't eat meat".

The reranker sees no such link. Two embedders that were trained apart see it more often than either alone.
"""

import re
from collections.abc import Container, Mapping, Sequence

from guardian.mind.retrieval import Found
from guardian.models.types import Embedder
from policies.memories import Memory
from policies.words import stems

_COMPARED = 30
_MEANING_WEIGHT = 0.55
_RARE, _A_RARE_WORD = 2, 0.12
_HOLDS_FOR_GOOD = 0.15
_CLOSE, _CLOSE_IF_ON_A_KNOWN_SUBJECT = 0.7, 0.5
_ON_A_KNOWN_SUBJECT = -10.0
_AS_WEIGHTY, _ON_THE_SAME_TOPIC = 0.08, 0.15


def bearing_on(situation: str, found: Sequence[Found], lasting: Container[str], embedder: Embedder) -> list[Memory]:
    """Closest first. A wish, an insight or a memory with a `lasting` fact counts for more than an event."""
    closeness = _closeness(situation, found, embedder)
    weights = {
        each: close + _HOLDS_FOR_GOOD * (each.kind in ("value", "reflection") or each.id in lasting)
        for each, close in closeness.items()
    }
    return _closest(weights, found, _AS_WEIGHTY)


def on_the_topic(topic: str, found: Sequence[Found], embedder: Embedder) -> list[Memory]:
    """Closest first."""
    return _closest(_closeness(topic, found, embedder), found, _ON_THE_SAME_TOPIC)


def _closeness(text: str, found: Sequence[Found], embedder: Embedder) -> dict[Memory, float]:
    parts = (each for each in found if each.memory.kind != "profile")  # The biography's sentences stand for it.
    nearest = sorted(parts, key=lambda each: -each.parts.meaning)[:_COMPARED]
    texts = [each.memory.text for each in nearest]
    plain = _without_names(text, texts)
    vectors, words = embedder.embed([plain, *texts]), list(map(stems, texts))
    rare = {word for word in stems(plain) if len(word) > 3 and sum(word in each for each in words) <= _RARE}
    return {
        each.memory: cosine + _MEANING_WEIGHT * each.parts.meaning + _A_RARE_WORD * bool(rare & its_words)
        for each, its_words, cosine in zip(nearest, words, vectors[1:] @ vectors[0], strict=True)
    }


def _closest(closeness: Mapping[Memory, float], found: Sequence[Found], margin: float) -> list[Memory]:
    is_known = any(each.fit is not None and each.fit >= _ON_A_KNOWN_SUBJECT for each in found)
    bar = max(_CLOSE_IF_ON_A_KNOWN_SUBJECT if is_known else _CLOSE, max(closeness.values(), default=0) - margin)
    return sorted((each for each in closeness if closeness[each] >= bar), key=lambda each: -closeness[each])


def _without_names(situation: str, memories: Sequence[str]) -> str:
    """Or whatever else was said of that person would come first. The other embedder does see the name."""
    names = {name for text in memories for name in re.findall(r"(?<=\w )[A-Z][a-z]+", text) if not name.endswith("day")}
    return re.sub(r"\w+", lambda word: "someone" if word[0] in names else word[0], situation)
