"""Whose mind it is, and how it puts a question to the language model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from guardian.models.generate import Conduct, Request
from guardian.models.prompting import Message, clipped
from policies.disclosure import Generated
from policies.memories import Memory


@dataclass(frozen=True)
class Identity:
    is_evidence: Callable[[Memory], bool]
    """Whether a memory can be taken to say something about this person."""
    about: str = ""
    """Who they are, in the first person. It opens each prompt."""


class Writer(Protocol):
    """`LoggedModel`, or something that leads to one."""

    def prepare(self) -> None: ...

    def write(self, request: Request, fault_in: Callable[[str], str | None]) -> Generated | None: ...


@dataclass(frozen=True)
class Voice:
    identity: Identity
    model: Writer
    conduct: Conduct

    def sentence(
        self, purpose: str, prompts: Sequence[str], inputs: Sequence[str], fault_in: Callable[[str], str | None]
    ) -> Generated | None:
        """One that has no fault, or None. A second prompt is for the second try."""
        first, *second = (Message("user", f"{clipped(self.identity.about, 600)}\n{each}".strip()) for each in prompts)
        request = Request(purpose, [first], inputs, 70, max_sentences=1, second_try=second, conduct=self.conduct)
        return self.model.write(request, fault_in)

    def lines(
        self,
        purpose: str,
        prompt: str,
        inputs: Sequence[str],
        max_tokens: int,
        fault_in: Callable[[str], str | None],
        is_whole: Callable[[str], bool],
    ) -> Generated | None:
        """The prompt says who speaks, after its fixed words: the model then reads those once for many minds."""
        messages = [Message("user", prompt)]
        request = Request(purpose, messages, inputs, max_tokens, max_tokens, conduct=self.conduct, is_whole=is_whole)
        return self.model.write(request, fault_in)
