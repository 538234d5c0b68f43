"""What each slot stands for: some posts or a time. Where that is not sure, what to ask and what the answers are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import product
from typing import cast

from guardian.models.types import Embedder
from guardian.understanding.tagger.words import words_of
from guardian.understanding.time import Limit, When, meanings_of, together
from guardian.understanding.wishes.lookups import language_called, people_called
from guardian.understanding.wishes.tags import FORMS, WHERE, WishSlot
from policies.lettering import plain
from policies.values import Description, Form, KnownPerson

_CANNOT = (
    "Guardian cannot do this: “{}” is beyond it. It only folds and raises posts, by their subject, tone, words, kind, "
    "language and author, and learns from your corrections. Would something else do?"
)
_NEAREST = {
    "opinions that I disagree with or dislike": Description(subject="heated arguments", kind="tone"),
    "false, untrue, lies": Description(subject="conspiracy theories"),
    "long, many characters": Description(forms=("thread",)),
    "popular, viral, or seen already": Description(forms=("boost",)),
    "from some kind of people or accounts": Description(forms=("stranger",)),
    "written by a machine": Description(forms=("bot",)),
}
"""For what Guardian cannot tell of a post, the nearest thing that it can."""
_SHORTEST_TELLING_WORD = 5

Meaning = tuple[Description, ...] | When
"""Posts that fit any of the descriptions, or a time."""


@dataclass(frozen=True)
class WishTerm:
    slot: WishSlot
    meanings: tuple[Meaning, ...]
    """With no question, there is one."""
    question: str = ""


@dataclass(frozen=True)
class Glossary:
    people: Sequence[KnownPerson]
    limits: Sequence[Limit]
    embedder: Embedder
    now: datetime

    def term(self, slot: WishSlot, *, stands_alone: bool) -> WishTerm:
        """A slot stands alone if nothing else in its clause says which posts are meant."""
        shape = words_of(slot.text)[0].shape
        text = slot.text[1:-1].strip() if shape == "quote" else slot.text
        if slot.role == "time":
            return self._time(slot)
        if slot.role == "beyond":
            return WishTerm(slot, self._nearest(slot) if stands_alone else ((),), _CANNOT.format(text))
        if slot.role == "language":
            code = language_called(text)
            question = f"Which languages are “{text}”? Name them, as in “only English and German”."
            return _sure(slot, Description(languages=(code,))) if code else WishTerm(slot, (), question)
        if slot.role in WHERE or (shape == "handle" and re.fullmatch(r"@[^@]+\.[^@]+", text)):
            return self._place(slot, text)
        if slot.role in ("person", "author", "name"):
            return self._person(slot, text, is_a_handle=shape == "handle")
        if slot.role == "word" or shape == "handle":
            return _sure(slot, Description(words=(text,)))
        if slot.role in FORMS:
            return _sure(slot, Description(forms=(cast(Form, slot.role),)))
        plainly = {
            "about": [_named(text)],
            "subject": [Description(subject=text)],
            "tone": [Description(subject=text, kind="tone")],
            "all": [Description()],
        }
        return _sure(slot, *plainly.get(slot.role, []))

    def _person(self, slot: WishSlot, name: str, *, is_a_handle: bool) -> WishTerm:
        if is_a_handle and "@" in name[1:]:
            return _sure(slot, Description(people=(name.lower().removeprefix("@"),)))
        handles = [each.handle for each in people_called(name, self.people)]
        if is_a_handle:
            user = name[1:].lower()
            handles = [each for each in handles if each.partition("@")[0] == user] or [user]
        found = tuple((Description(people=(handle,)),) for handle in handles)
        if len(found) > 1:
            return WishTerm(slot, found, f"Which “{name}” do you mean?")
        if found or slot.role == "name":
            return WishTerm(slot, found or ((_named(name),),))
        question = (
            f"Who is “{name}”? Nobody whom you follow has that name. Give their handle, as in @ana@example.social."
        )
        return WishTerm(slot, ((_named(name),),), question)

    def _place(self, slot: WishSlot, text: str) -> WishTerm:
        host = re.sub(r"^(@|https?://)?(www\.|the )?|/.*|\s", "", plain(text))
        site, server = Description(sites=(host,)), Description(people=(f"*@{host}",))
        if slot.role == "site" or "." not in host:
            return _sure(slot, site)
        if slot.role != "domain" or any(each.handle.endswith(f"@{host}") for each in self.people):
            return _sure(slot, server)
        return _sure(slot, site, server)

    def _time(self, slot: WishSlot) -> WishTerm:
        limits = [each for each in self.limits if each.start < slot.end and slot.start < each.end]
        unread = [
            word
            for word in words_of(slot.text)
            if not any(each.start <= slot.start + word.start < each.end for each in limits)
        ]
        joined = (together(each) for each in product(*(limit.choices for limit in limits)))
        whens = tuple(each for each in joined if each) if limits else ()
        if (unread or not whens) and (alone := meanings_of(slot.text, self.now)):
            whens, unread = alone, []
        if not whens or any(len(word.text) >= _SHORTEST_TELLING_WORD for word in unread):
            question = f"When is “{slot.text}”? Guardian needs dates, weekdays or hours, as in “until Friday”."
            return WishTerm(slot, whens or (When(),), question)
        return WishTerm(slot, whens, f"What does “{slot.text}” mean here?" * (len(whens) > 1))

    def _nearest(self, slot: WishSlot) -> tuple[Meaning, ...]:
        if slot.stance != "fold":
            return ()
        asked, *offers = self.embedder.embed([slot.text, *_NEAREST])
        return ((max(zip(offers, _NEAREST.values(), strict=True), key=lambda each: each[0] @ asked)[1],),)


def _sure(slot: WishSlot, *descriptions: Description) -> WishTerm:
    return WishTerm(slot, (descriptions,))


def _named(name: str) -> Description:
    return Description(subject=name, words=(name,))
