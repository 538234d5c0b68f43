"""Checks advice against the user's allergies and diet. A small model forgets them even when they are in view."""

import re
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from guardian.store.lineage import link
from policies.conduct import Breach
from policies.facts import Fact
from policies.words import key_words

_GROUPS: dict[str, dict[str, Any]] = tomllib.loads(files(__package__).joinpath("foods.toml").read_text("utf-8"))
_WARNS = re.compile(r"\b(?:avoid\w*|allerg\w+|alerg\w+|intoleran\w+|steer clear|stay away|skip|unsafe|not safe)\b")
_WITHOUT = "".join(
    f"(?<!{each})"
    for each in (r"\bno ", "without ", "[- ]free ", "non-", "vegan ", "veggie ", "ohne ", r"\bsin ", "sans ")
)
_SEVERAL = {
    "we",
    "us",
    "kids",
    "children",
    "boys",
    "girls",
    "twins",
    "family",
    "everyone",
    "everybody",
    "kinder",
    "familie",
    "niños",
    "familia",
    "enfants",
    "famille",
}
_LEFT_OUT = Breach(
    "it suggested what an allergy or a diet rules out",
    "I left out a suggestion that may not suit what you have told me of allergies or diet.",
    spares_the_rest=True,
)


class Safeguard:
    """For one reply. The facts of someone else count if the message names them, or a group that they may be in."""

    def __init__(self, facts: Sequence[Fact], message: str) -> None:
        self._message, named = message.lower(), set(key_words(message))
        is_for_several = not _SEVERAL.isdisjoint(re.findall(r"\w+", self._message))
        bearing = (each for each in facts if not each.about or is_for_several or named & set(key_words(each.about)))
        self._ruled_out = {each: foods for each in bearing if (foods := _foods_ruled_out_by(each))}
        self._cut_line = -1

    def breach_in(self, sentence: str, so_far: str) -> Breach | None:
        """The rest of its line goes too: in a list, that is more about the same dish."""
        text, line = sentence.lower(), so_far.rstrip().count("\n")
        foods = [food for each in self._ruled_out.values() for food in each if not _names(food, self._message)]
        is_listed = so_far.rstrip().rpartition("\n")[2].lstrip()[:1] in tuple("-*•123456789")
        if (line == self._cut_line and is_listed) or (
            any(_names(each, text) for each in foods) and not _WARNS.search(text)
        ):
            self._cut_line = line
            return _LEFT_OUT
        return None

    def warning(self, text: str) -> tuple[str, list[str]]:
        """For a text that names such a food, with links to the words that it quotes."""
        facts = [each for each, foods in self._ruled_out.items() if any(_names(food, text.lower()) for food in foods)]
        facts = [each for each in facts if each.words.lower() not in self._message]
        told = " ".join(f"“{each.words}”" for each in facts)
        return told and f"Bear in mind that you told me: {told}", [link("memory", each.memory_id) for each in facts]


def _foods_ruled_out_by(fact: Fact) -> list[str]:
    value = fact.value.lower()
    groups = [
        name for name, group in _GROUPS.items() if any(re.search(_word(one), value) for one in _list(group["named"]))
    ]
    groups += [each for name in groups for each in _GROUPS[name].get("includes", ())]
    own = [word.removesuffix("s") for word in key_words(value) if len(word) > 3] if fact.attribute == "allergy" else []
    return [*own, *(food for name in groups for food in _list(_GROUPS[name]["foods"]))]


def _names(food: str, text: str) -> bool:
    return food in text and bool(re.search(rf"{_WITHOUT}{_word(food)}(?![- ]free)", text))


def _word(word: str) -> str:
    return rf"\b{re.escape(word)}(?:s|es|n)?\b"


def _list(words: str) -> list[str]:
    return [each for each in words.split(", ") if each]
