"""Names what a post is about, for when the user's words don't. Only a proposal uses the name, never the judge.

A name is spoken in Guardian's voice, so it is always one of Guardian's own list. A post can sway which one, and can
supply no word. A language model's answer could not promise that: it repeats what a post tells it to.
"""

from functools import cached_property
from importlib.resources import files

from guardian.feed.judge.passages import opening_of
from guardian.models.types import Embedder, Entailer, Floats
from guardian.store.posts import StoredPost

_SUBJECTS = [
    subject
    for line in files("guardian.feed").joinpath("subjects.txt").read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
    for subject in line.split(", ")
]
_SHORTLIST = 12
_FITS = 2.0
"""The log-odds that the entailment model must give."""
_CLOSENESS_WEIGHT = 20  # Entailment alone prefers the widest subject, and the embedder alone takes curlews for the sea.


class Namer:
    def __init__(self, embedder: Embedder, entailer: Entailer) -> None:
        self._embedder, self._entailer = embedder, entailer

    def name(self, stored: StoredPost, other_than: str = "") -> str | None:
        """Never one that covers `other_than`: "no football, except sports" would fold nothing."""
        text = opening_of(stored.post)
        if not any(map(str.isalpha, text)):
            return None
        closeness = self._vectors @ self._embedder.embed([text])[0]
        nearest = (-closeness).argsort()[:_SHORTLIST]
        fits = self._entailer.logits([(text, _claim(_SUBJECTS[index])) for index in nearest])
        for place in (-fits - _CLOSENESS_WEIGHT * closeness[nearest]).argsort():
            subject = _SUBJECTS[int(nearest[place])]
            if fits[place] >= _FITS and not (other_than and self._covers(subject, other_than)):
                return subject
        return None

    def _covers(self, wider: str, narrower: str) -> bool:
        return bool(self._entailer.logits([(_claim(narrower), _claim(wider))])[0] > 0)

    @cached_property
    def _vectors(self) -> Floats:
        return self._embedder.embed(_SUBJECTS)


def _claim(subject: str) -> str:
    return f"This text is about {subject}."
