"""Every text in Guardian's voice says that an AI wrote it. No setting changes this."""

from dataclasses import dataclass
from typing import Literal

NOTICE = "Written by an AI. It can be wrong."
FIXED_NOTICE = "Fixed words of Guardian, an AI program, and not its language model's."
FICTION_NOTICE = "Fiction, written by an AI. These people do not exist."
FIXED_TEXT = "guardian-fixed-text"
"""Stands for the model when the words come from Guardian's code."""


@dataclass(frozen=True)
class Disclosure:
    model: str
    ai_generated: Literal[True] = True
    notice: str = NOTICE

    def __post_init__(self) -> None:
        if self.model == FIXED_TEXT:
            object.__setattr__(self, "notice", FIXED_NOTICE)


@dataclass(frozen=True)
class Generated:
    text: str
    log_id: str
    disclosure: Disclosure
