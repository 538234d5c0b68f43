"""Every text in Guardian's voice says that an AI wrote it. No setting changes this."""

from dataclasses import dataclass
from typing import Literal

NOTICE = "Written by an AI on your computer. It can be wrong."
FIXED_TEXT = "guardian-fixed-text"
"""Stands for the model when the words come from Guardian's code."""


@dataclass(frozen=True)
class Disclosure:
    model: str
    ai_generated: Literal[True] = True
    notice: str = NOTICE


@dataclass(frozen=True)
class Generated:
    text: str
    log_id: str
    disclosure: Disclosure
