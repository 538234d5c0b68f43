"""A lasting fact that the user has told, and when a later one takes its place."""

from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from typing import Literal, get_args

from policies.words import key_words, stems

Attribute = Literal[
    "name", "age", "home", "origin", "work", "study", "partner", "people", "pet",
    "allergy", "diet", "health", "likes", "dislikes", "habit", "owns", "detail",
]  # fmt: skip
ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
BEAR_ON_SAFETY: tuple[Attribute, ...] = ("allergy", "diet", "health")
_ONE_AT_A_TIME = ("name", "age", "home")
_ONE_UNTIL_IT_CHANGES = ("work", "study", "partner")
"""Two plain facts may be two sides of one job, so only news of a change replaces them."""
_ALIKE, _RELATED = 0.85, 0.5


@dataclass(frozen=True)
class Fact:
    attribute: Attribute
    value: str
    about: str = ""
    """Empty for the user. Else as they named the person: "my mum"."""
    thing: str = ""
    """What a `detail` is of: "favourite colour"."""
    _: KW_ONLY
    since: datetime
    memory_id: str
    words: str = ""
    """The part of that memory that says it."""
    holds: bool = True
    """False if it tells of an end: "I no longer smoke"."""
    is_news: bool = False
    replaced_by: str | None = None
    id: str = ""

    @property
    def stands(self) -> bool:
        return self.holds and not self.replaced_by


def is_the_same_person(one: str, other: str) -> bool:
    """A pronoun is nobody's name."""
    return one == other == "" or _one_within_other(set(key_words(one)), set(key_words(other)))


def says_the_same(one: str, other: str) -> bool:
    return _one_within_other(stems(one) or set(key_words(one)), stems(other) or set(key_words(other)))


def replaces(new: Fact, old: Fact, nearness: float) -> bool:
    """`nearness` is the cosine of their values. In doubt both stay."""
    if not is_the_same_person(new.about, old.about) or new.memory_id == old.memory_id:
        return False
    is_alike, attributes = says_the_same(new.value, old.value), {new.attribute, old.attribute}
    if "detail" in attributes and new.holds:
        is_of_one_thing = _named(new) == _named(old) != set() or stems(new.thing) - {"new"} == stems(old.thing) != set()
        return len(attributes) == 1 and is_of_one_thing and not is_alike
    if new.holds != old.holds:
        if not new.value or (new.holds and new.is_news):
            return is_alike or (len(attributes) == 1 and new.attribute in (*_ONE_UNTIL_IT_CHANGES, "diet"))
        # To stop eating nuts does not end an allergy to them.
        is_of_a_kind = len(attributes) == 1 or not attributes & {"allergy", "health", "dislikes", "people"}
        bar = _ALIKE if attributes & set(BEAR_ON_SAFETY) else _RELATED  # "I sold my car" is about the Fiat.
        return is_of_a_kind and (is_alike or nearness >= bar)
    if attributes == {"likes", "dislikes"}:
        return is_alike or nearness >= _ALIKE
    if len(attributes) > 1 or is_alike or not new.holds:
        return False
    is_in_its_place = new.attribute in _ONE_UNTIL_IT_CHANGES or (
        new.attribute in ("diet", "owns") and nearness >= _RELATED
    )
    return new.attribute in _ONE_AT_A_TIME or (new.is_news and is_in_its_place)


def in_words(fact: Fact) -> str:
    """Such as "allergy (my mum): shellfish"."""
    label = (fact.thing or fact.attribute) + (f" ({fact.about})" if fact.about else "")
    return f"{label}: {fact.value}" if fact.holds else f"{label}: no longer {fact.value or 'as it was'}"


def _named(detail: Fact) -> set[str]:
    return stems(detail.words) - stems(detail.value) - {"new"}


def _one_within_other(one: set[str], other: set[str]) -> bool:
    return bool(one and other) and (one <= other or other <= one)
