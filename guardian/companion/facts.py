"""What the user has told of themselves and their people. A new fact replaces the old, which stays as history."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

from connectors.errors import NotFoundError
from guardian.clock import Clock
from guardian.limits import checked_text
from guardian.models.prompting import clipped
from guardian.models.types import Embedder
from guardian.store import Store
from guardian.store.memories import NewMemory
from policies.facts import BEAR_ON_SAFETY, Attribute, Fact, in_words, is_the_same_person, replaces, says_the_same
from policies.meaning import LIKELY, SURE, Clause
from policies.memories import Memory
from policies.words import key_words

MAX_VALUE_LENGTH = 200
_SURE_TO_REPLACE = 0.75
_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|me|my|we|us|our)\b", re.IGNORECASE)
_THIRD_PERSON = re.compile(r"\b(?:[Ss]hes?|[Hh]es?|[A-Z]\w+(?:['’]s| has) (?:been|got|moved|started))\b")


@dataclass(frozen=True)
class Learnt:
    fact: Fact
    replaced: list[Fact]
    was_known: bool


class Facts:
    def __init__(self, store: Store, embedder: Embedder, clock: Clock) -> None:
        self._store, self._rows, self._embedder, self._clock = store, store.facts, embedder, clock

    def standing(self) -> list[Fact]:
        """Oldest first, and each once however often it was told."""
        return list({in_words(each).lower(): each for each in self._rows.current() if each.holds}.values())

    def current(self) -> list[Fact]:
        """With those that tell of an end."""
        return self._rows.current()

    def for_safety(self) -> list[Fact]:
        return [each for each in self.standing() if each.attribute in BEAR_ON_SAFETY]

    def names_someone_known(self, words: str) -> bool:
        """One of the user's people or pets, by a word that they were introduced with."""
        standing = self.standing()
        known = [each.value if each.attribute in ("people", "partner", "pet") else each.about for each in standing]
        return not set(key_words(words)).isdisjoint(word for each in known for word in key_words(each)[-1:])

    def with_history(self) -> list[Fact]:
        return self._rows.all()

    def get(self, fact_id: str) -> Fact:
        for fact in self._rows.by_ids([fact_id]):
            return fact
        raise NotFoundError(cause="No fact has that id.", fix="See the ids with `guardian facts list`.")

    def with_repeats(self, fact_id: str) -> list[Fact]:
        """It, and each other time that the same was told, which the user sees as one."""
        fact = self.get(fact_id)
        same = (each for each in self._rows.current() if in_words(each).lower() == in_words(fact).lower())
        return [fact] if fact.replaced_by else list(same)

    def learn(self, said: Memory, clauses: Sequence[Clause]) -> list[Learnt]:
        learnt, person = [], ""
        told = {each.detail for each in clauses if each.said("value", said.text)}
        for clause in clauses:
            is_unnamed_news = clause.act == "changed" and clause.detail not in BEAR_ON_SAFETY
            if not clause.slots and (is_unnamed_news or clause.detail in told):  # Such as a lead-in: "guess what".
                continue
            who, chance = clause.said("who", said.text), clause.chance("fact", "changed", "ended")
            if not who and clause.act == "changed" and _is_of_someone_else(clause.words(said.text)):
                continue
            bar = LIKELY if clause.detail in BEAR_ON_SAFETY and clause.act != "ended" else SURE
            if clause.act in ("fact", "changed", "ended") and chance >= bar:
                fact = _fact_in(clause, said, person if who and person and not key_words(who) else who)
                learnt.append(self._add(fact, may_replace=chance >= _SURE_TO_REPLACE))
                # "My son is six. He is allergic to eggs."
                person = fact.about or (fact.value if fact.attribute in ("people", "partner", "pet") else person)
        return learnt

    def state(
        self, attribute: Attribute, value: str, about: str = "", thing: str = "", in_place_of: str | None = None
    ) -> Fact:
        """By the user's own hand. It becomes a note too, so that it cites their words and can be recalled."""
        value, about, thing = (
            " ".join(checked_text(text, what=what, limit=MAX_VALUE_LENGTH, example="Leeds").split())
            if text.strip() or what == "value"
            else ""
            for text, what in ((value, "value"), (about, "person"), (thing, "thing"))
        )
        store, now = self._store, self._clock.now()
        with store.db.transaction():
            repeats = self.with_repeats(in_place_of) if in_place_of else []
            fact = Fact(attribute, value, about, thing, since=now, memory_id="")
            words = in_words(fact) if about else f"My {in_words(fact)}"
            note = store.memories.add(NewMemory("note", words[0].upper() + words[1:], now, source="user"))
            store.meanings.save(note, [Clause("fact", 0, len(note.text), attribute)])
            new = self._add(replace(fact, memory_id=note.id, words=note.text), may_replace=True).fact
            for each in repeats:
                self._replace(each, new)
            return new

    def remove(self, fact_id: str) -> None:
        """For one that was misread. The words that it cites stay, and what it replaced stands again."""
        with self._store.db.transaction():
            self._store.memories.revive(self.get(fact_id).memory_id)
            self._rows.delete([fact_id])

    def _add(self, fact: Fact, *, may_replace: bool) -> Learnt:
        others = [each for each in self._rows.current() if is_the_same_person(each.about, fact.about)]
        new, replaced = self._rows.add(fact), []
        rivals = [
            each
            for each in others
            if each.attribute == new.attribute or {each.attribute, new.attribute} == {"likes", "dislikes"}
        ]
        vectors = self._embedder.embed([each.value for each in (new, *rivals)]) if rivals and may_replace else None
        nearness = dict(zip(rivals, (vectors[1:] @ vectors[0]).tolist(), strict=True)) if vectors is not None else {}
        for other in others if may_replace else ():
            if other.since > new.since:  # A note may be dated to the past.
                if replaces(other, new, nearness.get(other, 0)):
                    self._replace(new, other)
            elif replaces(new, other, nearness.get(other, 0)):
                self._replace(other, new)
                replaced.append(other)
        was_known = any(
            (each.attribute, each.holds) == (new.attribute, new.holds) and key_words(each.value) == key_words(new.value)
            for each in others
        )
        return Learnt(new, replaced, was_known)

    def _replace(self, old: Fact, new: Fact) -> None:
        self._rows.mark_replaced(old, new)
        self._store.memories.supersede(old.memory_id, new.memory_id)


def lines_of(learnt: Sequence[Learnt]) -> list[str]:
    """An end is told only if it ends something."""
    new = [each.fact for each in learnt if each.fact.holds and not (each.was_known or each.replaced)]
    lines = [f"Remembered: {'; '.join(map(_labelled, new))}."] if new else []
    for each in (each for each in learnt if each.replaced):
        old = " and ".join(dict.fromkeys(one.value for one in each.replaced if one.holds))
        if each.fact.holds:
            was = f", in place of {old}" if old and not says_the_same(old, each.fact.value) else ""
            lines.append(f"Updated: {_labelled(each.fact)}{was}.")
        else:
            lines.append(f"No longer so: {_labelled(each.replaced[-1])}.")
    return lines


def _is_of_someone_else(words: str) -> bool:
    """Where the tagger marked nobody, their news would replace the user's own home or work."""
    return bool(_THIRD_PERSON.search(words)) and not _FIRST_PERSON.search(words)


def _labelled(fact: Fact) -> str:
    return f"{fact.value} ({', '.join(filter(None, [fact.about, fact.thing or fact.attribute]))})"


def _fact_in(clause: Clause, said: Memory, about: str) -> Fact:
    text, holds = said.text, clause.act != "ended"
    values = ", ".join(text[each.start : each.end] for each in clause.slots if each.role == "value")
    return Fact(
        cast(Attribute, clause.detail),
        clipped(values or (clause.words(text) if holds else ""), MAX_VALUE_LENGTH),
        clipped(about, MAX_VALUE_LENGTH),
        clipped(clause.said("what", text), MAX_VALUE_LENGTH),
        since=said.at,
        memory_id=said.id,
        words=clause.words(text),
        holds=holds,
        is_news=clause.act == "changed",
    )
