"""Takes the answer out of what a model streams, so that its reasoning is never shown, stored or counted."""

import re
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from connectors.errors import UnavailableError

_OPENINGS = ("<think>", "<thinking>", "<thought>", "<reasoning>", "[THINK]")
_CLOSING = re.compile(r"</(?:think|thinking|thought|reasoning)>|\[/THINK]")
_LONGEST_TOKEN = 40  # In characters. It bounds a server that sends more than a token at a time.


@dataclass(frozen=True)
class Chunk:
    """About one token."""

    text: str = ""
    thought: str = ""
    """Reasoning that the runtime has told apart by itself."""
    end: Literal["stop", "length"] | None = None


class OnlyThoughtError(UnavailableError):
    def __init__(self, name: str) -> None:
        super().__init__(
            cause=f"{name} only thought, and gave no answer. Nothing you wrote is lost.",
            fix="Try again. If it keeps happening, choose a model that answers directly, such as an “instruct” one.",
        )


def holds_reasoning(text: str) -> bool:
    return text.lstrip().startswith(_OPENINGS) or bool(_CLOSING.search(text))


def answer_in(
    parts: Generator[Chunk, None, None], name: str, max_tokens: int, *, unmarked: bool, on_thought: Callable[[], None]
) -> Generator[str, None, bool]:
    """`unmarked` is for a model whose reasoning has no opening mark. Its text waits for the closing one, or the end."""
    held, answering, thought, tokens, length = "", False, False, 0, 0
    with closing(parts):
        for part in parts:
            text = part.text
            if not answering:
                held += text
                if (part.thought.strip() or holds_reasoning(held)) and not thought:
                    thought = True
                    on_thought()
                if mark := _CLOSING.search(held):
                    held, unmarked = held[mark.end() :], False
                text = held.lstrip()
                may_open = any(text.startswith(each) or each.startswith(text) for each in _OPENINGS)
                answering = not may_open and (not unmarked or part.end == "stop")
            if answering and text:
                yield text[: max_tokens * _LONGEST_TOKEN - length]
                tokens, length = tokens + 1, length + len(text)
            if part.end and not answering and (thought or (unmarked and held.strip())):
                raise OnlyThoughtError(name)
            if part.end or tokens >= max_tokens or length >= max_tokens * _LONGEST_TOKEN:
                return part.end == "stop"
    return False
