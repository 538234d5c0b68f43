"""How relevance, importance and recency make one score (Park et al., 2023, "Generative Agents")."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from policies.memories import Memory
from policies.words import key_words

_DECAY_PER_HOUR = 0.995
# With the paper's equal weights, whatever is recent drowns whatever answers the question.
_IMPORTANCE_WEIGHT = 0.04
_RECENCY_WEIGHT = 0.025
_WORDS_SHARE = 0.25
_FADE_PER_TURN = 0.9
_TURNS_AROUND = 10
_FIT_LIMIT = 12
_WORDS_OF_ASKING = re.compile(
    r"say|said|tell|told|talk\w*|writ\w+|wrote|mention\w*|discuss\w*|happen\w*|remember|remind|doing|get|up|news|\w*thing|all"
)


@dataclass(frozen=True)
class Parts:
    """Each from 0 to 1, but for the total. Words and meaning are the chief parts of relevance."""

    relevance: float
    importance: float
    recency: float
    total: float
    words: float
    meaning: float


@dataclass(frozen=True)
class Match:
    """How like the query a text is, each from 0 to 1."""

    words: float
    meaning: float
    distinction: float = 0.0
    """How much more like it in meaning than the other candidates are."""

    @property
    def strength(self) -> float:
        return _WORDS_SHARE * self.words + (1 - _WORDS_SHARE) * self.meaning


@dataclass(frozen=True)
class Signals:
    """All that speaks for a memory before the reranker has read it."""

    match: Match
    best_nearby: float
    turn_before: float
    """An answer often shares no word with the question, but the turn that asked it does."""
    turn_after: float
    by_asked_speaker: bool
    in_asked_period: bool


def names_a_topic(text: str) -> bool:
    """Not so for "what did I say"."""
    return not all(map(_WORDS_OF_ASKING.fullmatch, key_words(text)))


def is_by_asked_speaker(memory: Memory, query_words: set[str]) -> bool:
    if memory.speaker:
        return not query_words.isdisjoint(key_words(memory.speaker))
    return memory.is_users_own and not query_words.isdisjoint({"i", "my", "me"})


def in_first_person(query: str, speakers: Collection[str]) -> str:
    """As those speakers would ask it of themselves. Nobody says their own name, so it only matches talk to them."""
    names = "|".join(re.escape(word) for speaker in speakers for word in key_words(speaker))
    named = rf"\b(?:{names})(?: (?:{names}))*\b(['’]s\b)?"
    return re.sub(named, lambda name: "my" if name[1] else "I", query, flags=re.IGNORECASE) if names else query


def around(memory: Memory, scores: Mapping[int, float]) -> dict[int, float]:
    """From scores by id in its conversation, those by distance. Turns are stored in order, so ids tell that."""
    own = int(memory.id)
    steps = range(-_TURNS_AROUND, _TURNS_AROUND + 1) if memory.conversation else [0]
    return {step: scores[own + step] for step in steps if own + step in scores}


def best_nearby(strength_by_distance: Mapping[int, float]) -> float:
    """A subject lasts for some turns, so a good match speaks for those around it."""
    return max((each * _FADE_PER_TURN ** abs(turns) for turns, each in strength_by_distance.items()), default=0.0)


def fitness_of(fit: float) -> float:
    return min(1.0, max(0.0, 0.5 + fit / (2 * _FIT_LIMIT)))


def relevance_of(memory: Memory, signals: Signals, fitness: Mapping[int, float], *, reranking: bool) -> float:
    """`fitness` is by distance in turns. A memory that the reranker had no time for counts as the worst fit."""
    substance = math.log(min(max(len(memory.text), 20), 300) / 20, 15)
    weighted = [
        (1.0, signals.best_nearby),
        (0.3, signals.match.strength),
        (0.4, signals.match.distinction),
        (0.25, signals.turn_before),
        (0.1, signals.turn_after),
        (0.25, signals.by_asked_speaker),
        (0.4, signals.in_asked_period),
        (0.1, substance),
        (0.2 if reranking else 0.0, fitness.get(0, 0.0)),
        (0.4 if reranking else 0.0, best_nearby(fitness)),
    ]
    return sum(weight * signal for weight, signal in weighted) / sum(weight for weight, _ in weighted)


def parts_of(memory: Memory, relevance: float, match: Match, now: datetime) -> Parts:
    importance, recency = (memory.importance - 1) / 9, _recency(memory, now)
    total = relevance + _IMPORTANCE_WEIGHT * importance + _RECENCY_WEIGHT * recency
    return Parts(relevance, importance, recency, total, match.words, match.meaning)


def salience_of(memory: Memory, now: datetime) -> float:
    return (memory.importance - 1) / 9 + _recency(memory, now)


def papers_parts(matches: Mapping[Memory, Match], now: datetime) -> list[Parts]:
    """Meaning, importance and recency, each stretched over the range from 0 to 1, in equal measure."""
    columns = (
        _stretched([match.meaning for match in matches.values()]),
        _stretched([memory.importance for memory in matches]),
        _stretched([_recency(memory, now) for memory in matches]),
    )
    return [
        Parts(relevance, importance, recency, relevance + importance + recency, match.words, match.meaning)
        for relevance, importance, recency, match in zip(*columns, matches.values(), strict=True)
    ]


def _recency(memory: Memory, now: datetime) -> float:
    return math.pow(_DECAY_PER_HOUR, max(0.0, (now - memory.recalled_at).total_seconds() / 3600))


def _stretched(scores: list[float]) -> list[float]:
    low, high = min(scores, default=0), max(scores, default=0)
    return [(score - low) / (high - low) if high > low else 0.5 for score in scores]
