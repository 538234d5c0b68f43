"""Reads a sentence, and decides whether to ask."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice, product

from guardian.models.types import Embedder, Floats
from guardian.understanding.tagger.words import words_of
from guardian.understanding.time import limits_in
from guardian.understanding.wishes.clauses import WHICH_POSTS, UnclearError, wishes_of
from guardian.understanding.wishes.lookups import people_called
from guardian.understanding.wishes.tagging import Tagger
from guardian.understanding.wishes.tags import NETWORKS, Leaning, Stance, Tagged, WishSlot
from guardian.understanding.wishes.terms import Glossary
from policies.values import Choice, KnownPerson, Reading, Wish
from policies.wording import meaning_of

_NOT_SURE = "Guardian is not sure what you mean. Is it this?"
_MAX_CHOICES = 6
_MAX_RIVALS = 8
# Cosines of two subjects. The judge does badly with unrelated ones in a value, and with related ones apart.
_ONE_THEME, _MUCH_THE_SAME = 0.4, 0.7


def read_wishes(
    text: str, *, now: datetime, embedder: Embedder, people: Sequence[KnownPerson] = (), leaning: Leaning | None = None
) -> list[Wish]:
    """What the sentence asks for. If any of it is in doubt, there is one wish, which does nothing and has a question.

    `now` is in the user's time zone. `leaning` is the direction of the parts that state none, in the answer to a
    question such as "What do you want more of?".
    """
    words = words_of(text)
    if all(word.shape == "sign" for word in words):
        return [Wish(text, Reading("none", question=WHICH_POSTS))]
    limits = limits_in(text, now)
    tagger = Tagger(text, words, lambda name: bool(people_called(name, people)))
    chances = tagger.informed(NETWORKS.chances_of(words, embedder), limits, leaning)
    reader = Reader(Glossary(people, limits, embedder, now), leaning)
    return reader.weighed(tagger.likeliest(chances), islice(tagger.rivals(chances), _MAX_RIVALS))


@dataclass(frozen=True)
class Reader:
    glossary: Glossary
    leaning: Leaning | None = None
    _vectors: dict[str, Floats] = field(default_factory=dict)

    def weighed(self, likeliest: Tagged, rivals: Iterable[Tagged]) -> list[Wish]:
        """A rival tagging is a reason to ask only if it would do something else."""
        wishes = self.read(likeliest)
        others = [each for each in map(self.read, rivals) if each[0].reading.question != WHICH_POSTS]
        others = [each for each in others if not self.are_alike(wishes, each) and not _is_fuller(wishes, each)]
        if len(others) == 1 and _is_fuller(others[0], wishes):
            return others[0]
        first = wishes[0].reading
        if first.choices or not others:
            return wishes
        return self._asking(likeliest.text, first.question or _NOT_SURE, [wishes, *others])

    def read(self, tagged: Tagged) -> list[Wish]:
        if not tagged.is_for_the_feed:
            return [Wish(tagged.text, Reading("none"))]
        clauses = _in_clauses(tagged.slots)
        terms = [
            self.glossary.term(slot, stands_alone=all(each is slot or each.role == "time" for each in clause))
            for clause in clauses
            for slot in clause
        ]
        stances = [self._stances(clause, tagged.slots) for clause in clauses]
        questions = [term.question for term in terms if term.question] + [
            f"Do you want less of “{tagged.text[clause[0].start : clause[-1].end]}”, or more?"
            for clause, each in zip(clauses, stances, strict=True)
            if len(each) > 1
        ]
        outcomes = []
        answers = ((one, other) for one in product(*stances) for other in product(*(term.meanings for term in terms)))
        for chosen, meanings in islice(answers, _MAX_CHOICES) if all(term.meanings for term in terms) else ():
            slots = [
                replace(slot, stance=stance) for clause, stance in zip(clauses, chosen, strict=True) for slot in clause
            ]
            try:
                outcomes.append(wishes_of(replace(tagged, slots=tuple(slots)), meanings, self._is_one_theme))
            except UnclearError as unclear:
                has_a_reason = any(term.question for term in terms)
                questions = questions if has_a_reason else [str(unclear)]
        if questions:
            return self._asking(tagged.text, questions[0], outcomes)
        return outcomes[0] if len(outcomes[0]) > 1 else [Wish(tagged.text, outcomes[0][0].reading)]

    def are_alike(self, wishes: Sequence[Wish], others: Sequence[Wish]) -> bool:
        """But for strength, and for wording that the judge would hardly tell apart."""
        return len(wishes) == len(others) and all(
            _without_wording(one.reading) == _without_wording(other.reading)
            and all(
                self._cosine(*pair) > _MUCH_THE_SAME
                for pair in zip(_wording(one.reading), _wording(other.reading), strict=True)
            )
            for one, other in zip(wishes, others, strict=True)
        )

    def _stances(self, clause: Sequence[WishSlot], slots: Sequence[WishSlot]) -> list[Stance]:
        """An exception or a concession with no wish beside it gives no direction."""
        stance = clause[0].stance
        has_a_wish = any(each.stance not in ("spare", "granted") for each in slots)
        if stance != "bare" and has_a_wish:
            return [stance]
        return [self.leaning] if self.leaning else ["fold", "raise"]

    def _asking(self, text: str, question: str, outcomes: Iterable[Sequence[Wish]]) -> list[Wish]:
        choices: list[Choice] = []
        zone = self.glossary.now.tzinfo
        assert zone
        for outcome in outcomes:
            readings = tuple(wish.reading for wish in outcome)
            label = " ".join(meaning_of(each, zone) for each in readings)
            choices += readings[0].choices if readings[0].question else [Choice(label, readings)]
        distinct = {each.label: each for each in choices}
        return [Wish(text, Reading("none", question=question, choices=tuple(distinct.values())[:_MAX_CHOICES]))]

    def _is_one_theme(self, one: str, other: str) -> bool:
        return self._cosine(one, other) > _ONE_THEME

    def _cosine(self, one: str, other: str) -> float:
        if one == other:
            return 1.0
        for text in {one, other} - set(self._vectors):
            self._vectors[text] = self.glossary.embedder.embed([text.lower()])[0]
        return float(self._vectors[one] @ self._vectors[other])


def _in_clauses(slots: Sequence[WishSlot]) -> list[list[WishSlot]]:
    clauses: list[list[WishSlot]] = []
    for slot in slots:
        if slot.link == "new":
            clauses.append([])
        clauses[-1].append(slot)
    return clauses


def _is_fuller(wishes: Sequence[Wish], others: Sequence[Wish]) -> bool:
    """The same, but for keeping more of the user's words in a subject. That drops nothing, so it needs no question."""
    return len(wishes) == len(others) and all(
        other.reading.subject in one.reading.subject
        and bool(other.reading.subject) == bool(one.reading.subject)
        and replace(other.reading, subject=one.reading.subject) == one.reading
        for one, other in zip(wishes, others, strict=True)
    )


def _wording(reading: Reading) -> list[str]:
    return [each.subject or " ".join(each.words) for each in (reading, *reading.spared)]


def _without_wording(reading: Reading) -> Reading:
    exceptions = tuple(replace(each, subject="", kind="subject", words=()) for each in reading.spared)
    return replace(
        reading,
        subject="",
        kind="subject",
        words=(),
        strength="normal",
        exceptions=exceptions,
        question=reading.question and "?",
        choices=(),
    )
