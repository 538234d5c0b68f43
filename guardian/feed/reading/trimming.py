"""Finds the subject in a language that has no cue file, by what each word means."""

from guardian.models.types import Embedder

_WISH_WORDS = (
    *("i", "me", "want", "see", "show", "show me", "hide", "remove", "more", "less", "not", "no", "nothing"),
    *("something", "about", "posts", "please", "thanks", "love", "like", "hate", "enough", "tired", "never", "always"),
)
_SAME_WORD = 0.8


def trim_by_meaning(text: str, embedder: Embedder) -> str:
    """Drops the words at either end that translate a word of wishing. Chinese and Japanese stay whole."""
    words = text.split()
    if not 1 < len(words) <= 16:
        return text
    rows = embedder.embed([*(word.lower().strip(",") for word in words), *_WISH_WORDS])
    likeness = (rows[: len(words)] @ rows[len(words) :].T).max(axis=1)
    kept = [index for index, score in enumerate(likeness) if score < _SAME_WORD]
    return " ".join(words[kept[0] : kept[-1] + 1]).strip(",") if kept else text
