"""Cuts a post into pieces short enough for the models, so that its last paragraph counts as much as its first."""

import re
import textwrap
from functools import lru_cache

_PASSAGE_LENGTH = 500
_MAX_PASSAGES = 48
_BREAK = re.compile(r"\n|(?<=[.!?])\s+|(?<=[。！？])")


@lru_cache(maxsize=2048)
def passages_of(text: str) -> tuple[str, ...]:
    """Of a text too long to read whole: its start, its end, and an even sample between."""
    passages: list[str] = []
    for sentence in _BREAK.split(text):
        for piece in textwrap.wrap(sentence, _PASSAGE_LENGTH) if len(sentence) > _PASSAGE_LENGTH else [sentence]:
            if passages and len(passages[-1]) + len(piece) < _PASSAGE_LENGTH:
                passages[-1] += f" {piece}"
            elif piece.strip():
                passages.append(piece)
    if len(passages) > _MAX_PASSAGES:
        step = (len(passages) - 2) / (_MAX_PASSAGES - 2)
        passages = [passages[round(index * step)] for index in range(_MAX_PASSAGES - 1)] + passages[-1:]
    return tuple(passage.strip() for passage in passages)


def for_models(passage: str) -> str:
    """Without addresses and handles, and with hashtags as words."""
    text = re.sub(r"https?://\S+|(?<!\w)@[\w.@-]+", " ", passage)
    text = re.sub(r"#(\w+)", lambda tag: re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tag[1]), text)
    return " ".join(text.split())
