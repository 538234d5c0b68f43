"""Which commitment some words mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from guardian.models.types import Embedder
from guardian.understanding.time import Moment
from policies.commitments import Occurrence
from policies.words import key_words, stems

_THE_SAME, _MAYBE, _AS_GOOD = 0.8, 0.5, 0.1


@dataclass(frozen=True)
class Matches:
    found: list[Occurrence]
    is_sure: bool = True


def called(title: str, among: Sequence[Occurrence], embedder: Embedder) -> Matches:
    """By its words, or else by meaning: "the haircut" may be a "Termin beim Friseur"."""
    asked = _telling(title)
    if not (among and asked):
        return Matches([])
    titles = [_telling(each.commitment.title) for each in among]
    for fits in (
        [asked <= own for own in titles],
        [bool(own) and own <= asked for own in titles],
        [asked <= own | _telling(each.commitment.words) for each, own in zip(among, titles, strict=True)],
    ):
        if any(fits):
            return Matches([each for each, fit in zip(among, fits, strict=True) if fit])
    vectors = embedder.embed([title, *(each.commitment.title for each in among)])
    cosines = (vectors[1:] @ vectors[0]).tolist()
    scores = [max(cosine, _MAYBE * bool(asked & own)) for cosine, own in zip(cosines, titles, strict=True)]
    bar = max(_MAYBE, max(scores) - _AS_GOOD)
    near = [(each, own) for each, own, score in zip(among, titles, scores, strict=True) if score >= bar]
    # "Hair appointment" lies close to "dentist appointment" by the word that they share.
    return Matches([each for each, _ in near], max(scores) >= _THE_SAME and not any(asked & own for _, own in near))


def at_the_time(was: Moment, among: Sequence[Occurrence], now: datetime) -> list[Occurrence]:
    """Of a series, each time of it that falls then."""
    assert now.tzinfo
    timed = [each for each in among if not was.by_the_clock or (each.start and each.start.time() in was.starts)]
    for first, last in was.days:
        times = (one for each in timed for one in each.commitment.occurrences(max(first, now.date()), last, now.tzinfo))
        if found := _in_that_half(was, list(times)):
            return found
    return [] if was.days else _in_that_half(was, timed)


def _in_that_half(was: Moment, found: list[Occurrence]) -> list[Occurrence]:
    if was.by_the_clock or not was.starts:
        return found
    is_morning = was.starts[0].hour < 12
    return [each for each in found if each.start and (each.start.hour < 12) == is_morning] or found


def _telling(text: str) -> set[str]:
    """With words too short for a stem, such as "Bo" and "GP"."""
    return stems(text) | {word for word in key_words(text) if len(word) == 2} or set(key_words(text))
