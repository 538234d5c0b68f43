"""Finds the people, kinds of post and languages that a wish names."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from babel import Locale

from guardian.understanding.tagger.words import words_of
from guardian.understanding.wishes.markup import FOLDER
from guardian.understanding.wishes.tags import FORMS
from policies.lettering import plain
from policies.values import KnownPerson

_LOCALES = "en de es fr it pt nl sv da nb fi pl cs ru uk tr ja zh zh_Hant ko ca el hu ro id vi th ar he hi"
_WORD_FOR_LANGUAGE = re.compile(r"(?<=[\u3400-\u9fff])[语語文]$")
_SHORTEST_STEM, _LONGEST_ENDING = 4, 3


def people_called(name: str, people: Sequence[KnownPerson]) -> list[KnownPerson]:
    """Those who fit best: by whole name or handle before a part of it, and then those whom the user follows."""
    typed = plain(name).removeprefix("@")
    for parts in (_parts(typed), _parts(typed.removesuffix("s"))):  # As in "Anas boosts".
        ranks = {each: (fit, each.followed) for each in people if parts and (fit := _fit(parts, each))}
        if ranks:
            return [each for each, rank in ranks.items() if rank == max(ranks.values())]
    return []


def _fit(parts: list[str], person: KnownPerson) -> int:
    shown, user = _parts(re.sub(r":\w+:", " ", person.name)), _parts(person.handle.partition("@")[0])
    if len(parts) > 1 and "".join(parts) in ("".join(shown), "".join(user)):
        return 2
    # One word is never a better fit for being someone's whole username: there may be two Anas.
    return int(set(parts) <= set(shown) or parts == ["".join(user)] or parts == ["".join(shown)] or parts == user[:1])


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain(name))


def may_name_a_form(word: str) -> bool:
    """Whether it starts like a word that the examples use for a kind of post."""
    return plain(word)[:_SHORTEST_STEM] in _form_stems()


@cache
def _form_stems() -> frozenset[str]:
    examples = " ".join(path.read_text(encoding="utf-8") for path in FOLDER.rglob("*.txt"))
    named = re.findall(rf"{{(?:{'|'.join(FORMS)}) ([^}}]+)", examples)
    return frozenset(plain(word.text)[:_SHORTEST_STEM] for word in words_of(" ".join(named)))


def language_called(name: str) -> str | None:
    """Its ISO 639-1 code, from its name in any of thirty languages, with any short ending: "englischen", "polsku"."""
    typed, names = _stem(name), _language_names()
    if typed in names:
        return names[typed]
    shared = {each: _shared_start(typed, each) for each in names if each[:_SHORTEST_STEM] == typed[:_SHORTEST_STEM]}
    close = [each for each, length in shared.items() if max(len(typed), len(each)) - length <= _LONGEST_ENDING]
    return names[max(close, key=shared.__getitem__)] if close else None


def _shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _stem(name: str) -> str:
    return _WORD_FOR_LANGUAGE.sub("", plain(name).strip())


@cache
def _language_names() -> dict[str, str]:
    return {
        _stem(name): "no" if code in ("nb", "nn") else code
        for locale in reversed(_LOCALES.split())
        for code, name in Locale.parse(locale).languages.items()
        if len(code) == len("en")
    }
