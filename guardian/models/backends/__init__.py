"""Language models that stream a reply. Only `guardian.models.generate` may use them."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from guardian.models.prompting import Message

Schema = Mapping[str, Any]
"""A JSON schema."""
_REASONING_TOKENS = 2048


@dataclass(frozen=True)
class Capabilities:
    context_tokens: int = 4096
    structured: bool = False
    """It can be held to a JSON schema."""
    thinks: bool = False
    """It reasons before it answers, even when told not to."""
    is_large: bool = False
    """It has some seven billion parameters or more, and can be given much without dragging it all in."""

    @property
    def reasoning_tokens(self) -> int:
        """What reasoning may take, on top of a reply's own budget."""
        return min(_REASONING_TOKENS, self.context_tokens // 2)

    @property
    def room(self) -> int:
        """For a prompt and its reply together."""
        return self.context_tokens - (self.reasoning_tokens if self.thinks else 0)


class ChatBackend(Protocol):
    name: str
    capabilities: Capabilities
    """As far as they are known. Preparing and replying teach them."""

    def prepare(self) -> str | None:
        """Downloads the model if that is Guardian's job, and raises if it cannot be used. Gives its digest."""
        ...

    def complete(
        self, messages: Sequence[Message], *, max_tokens: int, temperature: float, schema: Schema | None = None
    ) -> Generator[str, None, bool]:
        """Yields pieces of the answer, and none of any reasoning. Returns whether it ended before `max_tokens`."""
        ...
