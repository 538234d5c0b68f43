"""Cuts a sentence into phrases, and marks those that a language's cue file lists.

`cues/en.toml` explains the roles that a phrase can play.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

LANGUAGES = ("en", "es", "fr", "de", "pt", "it", "nl")

_HANDLE = r"@\w[\w.-]*@[\w-]+(?:\.[\w-]+)*|@\w+"
_ELISION = r"(?:[cdjlmns]|qu|dell|sull|all|nell)'(?=\w)"
_LETTER = r"[\w\u0300-\u036f\u0900-\u0dff\u0e00-\u0e7f]"  # \w leaves out the vowel signs of Indic scripts.
_TOKEN = re.compile(
    rf"{_HANDLE}|{_ELISION}|(?:[a-z]\.){{2,}}|#?{_LETTER}+(?:(?:['&/.-]|:(?=\d)){_LETTER}+)*[+#]*|[,.;:!?()—–-]",
    re.IGNORECASE,
)
_FREE_OF = re.compile(r"\b(\w+)-free(?= (?:feed|timeline|zone)\b)", re.IGNORECASE)
_CHOICE = re.compile(r"\{([^{}]*)\}")
_QUOTES = str.maketrans("’‘ʼ`´", "'''''")
_WISHES = frozenset({"hide", "show", "less", "more", "no", "like", "dislike", "want", "hidden", "shown"})


@dataclass(frozen=True)
class Phrase:
    text: str
    key: str
    """Without case, accents or apostrophes."""
    roles: frozenset[str] = frozenset()

    def has(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)


def tag(statement: str) -> tuple[str, list[Phrase]]:
    """The language whose cues fit the sentence best, and the sentence's phrases in that language."""
    words = _words(statement)
    tagged = [(language, list(_match(words, language))) for language in LANGUAGES]
    return max(tagged, key=lambda candidate: _fit(candidate[1]))


def join(phrases: Sequence[Phrase]) -> str:
    text = " ".join(phrase.text for phrase in phrases)
    return text.replace(" ,", ",").replace("' ", "'")


def names_a_deed(phrases: Sequence[Phrase]) -> bool:
    """Whether "to" leads to a verb that is no cue, as in "I'd like to drink more water"."""
    return any(first.key == "to" and (not second.roles or second.key == "be") for first, second in pairwise(phrases))


def _fit(phrases: Sequence[Phrase]) -> float:
    return sum(len(phrase.key.split()) + phrase.has(*_WISHES) / 2 for phrase in phrases if phrase.roles)


def _words(text: str) -> list[Phrase]:
    # Symbols go first, since NFKC would spell some of them out.
    text = "".join(" " if unicodedata.category(c) == "So" else c for c in text.translate(_QUOTES))
    text = unicodedata.normalize("NFKC", text).replace("\n", " ; ").replace(" & ", " and ")
    text = _FREE_OF.sub(r"free of \1", text)
    return [Phrase(word, _key(word)) for word in _TOKEN.findall(text)]


def _key(word: str) -> str:
    return "".join(
        c for c in unicodedata.normalize("NFD", word.casefold()) if c != "'" and not "\u0300" <= c <= "\u036f"
    )


def _match(words: Sequence[Phrase], language: str) -> Iterator[Phrase]:
    """The longest cue wins, which is how an idiom overrides the words in it."""
    lexicon = _lexicon(language)
    start = 0
    while start < len(words):
        for end in range(min(len(words), start + 8), start, -1):
            key = " ".join(word.key for word in words[start:end])
            if key in lexicon:
                break
        yield Phrase(join(words[start:end]), key, lexicon.get(key) or _roles_by_shape(key))
        start = end


def _roles_by_shape(key: str) -> frozenset[str]:
    if key.startswith("@"):
        return frozenset({"handle"})
    if key == ",":
        return frozenset({"comma"})
    return frozenset({"break"} if key in set(".;:!?()—–-") else ())


@cache
def _lexicon(language: str) -> dict[str, frozenset[str]]:
    source = files("guardian.feed.reading").joinpath("cues", f"{language}.toml").read_text(encoding="utf-8")
    lexicon: dict[str, frozenset[str]] = {}
    for roles, patterns in tomllib.loads(source).items():
        named = frozenset(roles.split())
        for pattern in patterns.split(","):
            for cue in _expand(pattern):
                if key := " ".join(_key(cue.replace("' ", " ")).split()):
                    lexicon[key] = lexicon.get(key, frozenset()) | named
    return lexicon


def _expand(pattern: str) -> list[str]:
    choice = _CHOICE.search(pattern)
    if choice is None:
        return [pattern]
    before, after = pattern[: choice.start()], pattern[choice.end() :]
    return [cue for option in choice[1].split("|") for cue in _expand(before + option + after)]
