"""Builds prompts from the templates in `guardian/prompts`, within the model's context."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from jinja2 import Environment, PackageLoader, StrictUndefined

_TOKENS_AROUND_A_MESSAGE = 8
_TOKENS_BY_BYTES = {1: 1, 2: 1, 3: 1.5, 4: 4}
# How chat templates mark a turn: <|im_start|>, <start_of_turn>, </s>, [INST].
_TURN_MARK = re.compile(r"<(?=[|｜/]|\w+>)|\[(?=/?(?:INST|SYS))")

_templates = Environment(
    loader=PackageLoader("guardian", "prompts"), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


def render(template: str, **variables: object) -> str:
    return _templates.get_template(f"{template}.jinja").render(variables).strip()


def without_turn_marks(message: Message) -> Message:
    """So that no text can end its own turn and speak as another role."""
    return Message(message.role, _TURN_MARK.sub("‹", message.content))


def estimate_tokens(messages: Iterable[Message]) -> int:
    """On the high side: three plain letters to a token, and for any other character by its length in UTF-8."""
    total = 0
    for message in messages:
        words = re.findall(r"[A-Za-z]+", message.content)
        rest = re.sub(r"[A-Za-z]+| (?=[A-Za-z])", "", message.content)
        others = sum(_TOKENS_BY_BYTES[len(each.encode())] for each in rest)
        total += sum(-(-len(word) // 3) for word in words) + math.ceil(others) + _TOKENS_AROUND_A_MESSAGE
    return total


def clipped(text: str, length: int = 300) -> str:
    """On one line, so that it cannot pose as another part of the prompt."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1] + "…"


_templates.filters["clipped"] = clipped
