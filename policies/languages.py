"""Which language a post is in, and what languages are called."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from babel import Locale

from connectors.post import Post
from policies.lettering import plain

_NAMES: dict[str, str] = dict(Locale("en").languages)
_SAME = {"nb": "no", "nn": "no", "iw": "he", "in": "id", "fil": "tl"}
_NONE = ("und", "zxx", "mul")
_NOT_PROSE = re.compile(r"https?://\S+|[@#]\S+|:\w+:")
_SURE, _LIKELY_FOREIGN = 0.8, 0.2


def language_of(post: Post) -> str:
    """By the server's tag, or else by its words. Empty if that is not sure."""
    tagged = _main_code(post.language)
    return tagged if tagged and tagged not in _NONE else _detected(f"{post.warning} {post.body}")


def seems_foreign(sentence: str) -> bool:
    """Whether it is likely not English. A few English words may be taken for any language, but only faintly."""
    code, chance = _detector()(sentence)
    return code != "en" and chance >= _LIKELY_FOREIGN


def likely_language(text: str) -> str:
    """English, unless another is likely. A few English words may be taken for any language, but only faintly."""
    code, chance = _detector()(_NOT_PROSE.sub(" ", text))
    return _main_code(code) if chance >= _SURE and code not in _NONE else "en"


def language_name(code: str) -> str:
    return _NAMES.get(code, code)


def language_code(typed: str) -> str | None:
    """From a code or an English name."""
    code = _main_code(typed)
    named = next((each for each, name in _NAMES.items() if plain(name) == plain(typed)), None)
    return _main_code(named) if named else code if code in _NAMES else None


def _main_code(tag: str) -> str:
    code = re.split("[-_]", tag.lower())[0]
    return _SAME.get(code, code)


@lru_cache(maxsize=8192)
def _detected(text: str) -> str:
    code, chance = _detector()(_NOT_PROSE.sub(" ", text))
    return _main_code(code) if chance >= _SURE and code not in _NONE else ""


@cache
def _detector() -> Callable[[str], tuple[str, float]]:
    """Loaded when first needed, since nearly every post has a tag."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Without the dialects and creoles, for which it takes short posts in English, Arabic and Chinese.
    identifier.set_languages([code for code in identifier.labels if len(code) == len("en") or code in _NONE])
    detect: Callable[[str], tuple[str, float]] = identifier.classify
    return detect
