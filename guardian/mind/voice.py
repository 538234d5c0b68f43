"""Whose mind it is, and how it puts a question to the language model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from guardian.models.generate import Conduct, LoggedModel, Request
from guardian.models.prompting import Message, clipped
from policies.disclosure import Generated
from policies.memories import Memory


@dataclass(frozen=True)
class Identity:
    is_evidence: Callable[[Memory], bool]
    """Whether a memory can be taken to say something about this person."""
    about: str = ""
    """Who they are, in the first person. It opens each prompt."""


@dataclass(frozen=True)
class Voice:
    identity: Identity
    model: LoggedModel
    conduct: Conduct

    def sentence(
        self, purpose: str, prompts: Sequence[str], inputs: Sequence[str], fault_in: Callable[[str], str | None]
    ) -> Generated | None:
        """One that has no fault, or None. A second prompt is for the second try."""
        first, *second = (Message("user", f"{clipped(self.identity.about, 600)}\n{each}".strip()) for each in prompts)
        request = Request(purpose, [first], inputs, 70, max_sentences=1, second_try=second, conduct=self.conduct)
        return self.model.write(request, fault_in)
