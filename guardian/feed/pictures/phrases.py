"""Where phrases lie among pictures: a value's subjects, and the fixed ones that they are measured against."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from guardian.feed.judge.assessment import judged_as
from guardian.feed.judge.space import parts_of
from guardian.models.types import Floats, PictureEmbedder
from guardian.store.pictures import PictureRows
from guardian.store.posts import text_hash
from policies.values import Value

_ORDINARY = (
    "daily life, people, a place, an object, nature, a city, a home, work, travel, art, technology, weather, a plant, "
    "an animal, a meal, a building, a vehicle, clothes, a tool, a landscape, an event, a drawing, a sign, something"
)
_WITH_WORDS = (
    "a screenshot of text.",
    "a screenshot of a social media post.",
    "a page of a document.",
    "a meme with a caption.",
    "a poster or sign with words on it.",
    "a chart with labels.",
)
_WITHOUT_WORDS = ("a photo.", "a photograph with no text.", "a painting or drawing.")


class Phrases:
    """Each is embedded once, and then comes from the record."""

    def __init__(self, rows: PictureRows, embedder: PictureEmbedder) -> None:
        self._rows, self._embedder = rows, embedder

    def subjects_of(self, value: Value, *, keep: bool) -> list[Floats]:
        """For its subject and then each excepted one, a row for each of the things that it names."""
        asked = value.reading.judged
        subjects = [sorted({each, *parts_of(each)}) for each in (asked.subject, *map(str, asked.exceptions))]
        vectors, new = self._vectors([phrase for each in subjects for phrase in each], value.id)
        if keep and new:
            self._rows.save_phrases(new, value.id, judged_as(value.reading))
        return np.split(vectors, np.cumsum(list(map(len, subjects)))[:-1])

    def as_anything(self, pictures: Floats) -> Floats:
        """Each picture's mean cosine to ordinary subjects. Some pictures are close to every phrase."""
        closeness: Floats = pictures @ self._ordinary
        return closeness

    def as_writing(self, pictures: Floats) -> Floats:
        """Each picture's cosine to the nearest kind of picture that holds words."""
        closeness: Floats = (pictures @ self._kinds[: len(_WITH_WORDS)].T).max(axis=-1)
        return closeness

    def wordiness(self, pictures: Floats) -> Floats:
        """Above 0 for a picture that is more like writing than like a photograph or a drawing."""
        lead: Floats = self.as_writing(pictures) - (pictures @ self._kinds[len(_WITH_WORDS) :].T).max(axis=-1)
        return lead

    @cached_property
    def _ordinary(self) -> Floats:
        middle: Floats = self._own(_ORDINARY.split(", ")).mean(axis=0)
        return middle

    @cached_property
    def _kinds(self) -> Floats:
        return self._own([*_WITH_WORDS, *_WITHOUT_WORDS])

    def _own(self, phrases: Sequence[str]) -> Floats:
        vectors, new = self._vectors(phrases, owner="")
        self._rows.save_own_phrases(new)
        return vectors

    def _vectors(self, phrases: Sequence[str], owner: str) -> tuple[Floats, dict[str, Floats]]:
        """A row for each, and those that the record lacks."""
        keys = [text_hash(f"{self._embedder.name} {owner} {each}") for each in phrases]
        known = self._rows.phrases(keys)
        missing = {key: phrase for key, phrase in zip(keys, phrases, strict=True) if key not in known}
        new = dict(zip(missing, self._embedder.embed_phrases(list(missing.values())), strict=True)) if missing else {}
        return np.array([(known | new)[key] for key in keys]), new
