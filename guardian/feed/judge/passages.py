"""Cuts a post into pieces short enough for the models, so that its last paragraph counts as much as its first."""

import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache

from connectors.post import Post

# In bytes, which follow the models' tokens across scripts better than characters do.
_PASSAGE_BYTES = 380
_STANDS_ALONE_BYTES = 150
_MAX_PASSAGES = 32
_CAPTION_BYTES = 24
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_ADDRESS_OR_HANDLE = re.compile(r"https?://\S+|(?<!\w)@\w+(?:@[\w.-]+)?")
_WORD_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|_")


@lru_cache(maxsize=8192)
def passages_of(text: str) -> tuple[str, ...]:
    """Of a text too long to read whole: its start, its end, and an even sample between."""
    if _size(text) <= _PASSAGE_BYTES:
        return (text,)
    passages = [""]
    for paragraph in text.splitlines():
        if _size(passages[-1]) >= _STANDS_ALONE_BYTES:
            passages.append("")
        for piece in _pieces(paragraph):
            if passages[-1] and _size(passages[-1]) + _size(piece) >= _PASSAGE_BYTES:
                passages.append("")
            passages[-1] = f"{passages[-1]} {piece}".strip()
    if len(passages) > _MAX_PASSAGES:
        step = (len(passages) - 2) / (_MAX_PASSAGES - 2)
        passages = [passages[round(index * step)] for index in range(_MAX_PASSAGES - 1)] + passages[-1:]
    return tuple(passages)


def passages_in(post: Post) -> list[tuple[str, int | None]]:
    """Its own, and then those read in its pictures, each with that picture's number."""
    pictures = post.pictures if post.picture_words else ()
    read = [(passage, each.number) for each in pictures if each.words for passage in passages_of(each.words)]
    return [*((passage, None) for passage in passages_of(post.text)), *read]


def is_only_a_caption(post: Post) -> bool:
    """Words such as "Look at this" over a picture. They say nothing of what the post is about."""
    return bool(post.pictures) and _size(post.text) <= _CAPTION_BYTES


def opening_of(post: Post) -> str:
    """Its first passage that tells what it is about, for the models."""
    return for_models(passages_in(post)[bool(post.picture_words) and is_only_a_caption(post)][0])


@lru_cache(maxsize=8192)
def for_models(passage: str) -> str:
    """Without addresses and handles, and with hashtags as words."""
    text = re.sub(r"#(\w+)", lambda tag: _WORD_JOINT.sub(" ", tag[1]), _ADDRESS_OR_HANDLE.sub(" ", passage))
    return " ".join(text.split())


def _size(text: str) -> int:
    return len(_ADDRESS_OR_HANDLE.sub("", text).encode())


def _pieces(paragraph: str) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(paragraph):
        size = _size(sentence)
        yield from (
            [sentence] if size <= _PASSAGE_BYTES else textwrap.wrap(sentence, _PASSAGE_BYTES * len(sentence) // size)
        )
