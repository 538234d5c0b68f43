"""Names what a post is about, for when the user's words don't. Only a proposal uses the name, never the judge."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from connectors.errors import UnavailableError
from guardian.feed.judge.passages import for_models, passages_of
from guardian.models.generate import LoggedModel, Request
from guardian.models.prompting import Message, render
from guardian.models.types import Embedder, Entailer, Floats
from guardian.store.lineage import link
from guardian.store.posts import StoredPost
from policies.disclosure import Generated

_BROAD_SUBJECTS = (  # noqa: SIM905
    "politics, elections, war, crime, disasters, climate change, the economy, money, cryptocurrency, work, layoffs, "
    "housing, illness, death, mental health, dieting, alcohol, religion, parenting, relationships, education, science, "
    "astronomy, artificial intelligence, programming, gadgets, social media, video games, sports, exercise, films, "
    "television, music, books, poetry, art, photography, crafts, history, celebrities, fashion, shopping, food, "
    "travel, cars, trains, cycling, gardening, birds, pets, wildlife, the weather, local events"
).split(", ")
_SHORTLIST = 8
# Plain words alone, so a post cannot put a link, a handle or an order into a proposal.
_A_NAME = re.compile(r"[\"“]?((?:[^\W\d_]+[ '-]){0,3}[^\W\d_]+)[.\"”]*")


@dataclass(frozen=True)
class Name:
    subject: str
    by_model: Generated | None = None


class Namer:
    def __init__(self, model: LoggedModel, embedder: Embedder, entailer: Entailer) -> None:
        self._model, self._embedder, self._entailer = model, embedder, entailer

    def name(self, stored: StoredPost, other_than: str = "") -> Name | None:
        """The language model's few words if the post bears them out, else the broad subject that fits best."""
        text = for_models(passages_of(stored.post.text)[0])
        if not any(map(str.isalpha, text)):
            return None

        def fault_in(answer: str) -> str | None:
            words = _A_NAME.fullmatch(answer)
            if words is None or words[1].casefold() == other_than.casefold():
                return "it is not the name of a subject"
            return None if self._fit(text, [words[1]])[0] > 0 else "the post does not support it"

        request = Request("subject", [Message("user", render("subject", post=text))], [link("post", stored.id)], 12, 1)
        with suppress(UnavailableError):
            if answer := self._model.write(request, fault_in):
                return Name(answer.text.strip('."“”').lower().removesuffix("-related"), answer)

        nearest = (-(self._broad_vectors @ self._embedder.embed([text])[0])).argsort()[:_SHORTLIST]
        shortlist = [_BROAD_SUBJECTS[index] for index in nearest if _BROAD_SUBJECTS[index] != other_than.casefold()]
        fits = self._fit(text, shortlist)
        return Name(shortlist[int(fits.argmax())]) if fits.max() > 0 else None

    def _fit(self, text: str, subjects: list[str]) -> Floats:
        return self._entailer.logits([(text, f"This text is about {subject}.") for subject in subjects])

    @cached_property
    def _broad_vectors(self) -> Floats:
        return self._embedder.embed(_BROAD_SUBJECTS)
