"""What a memory is, and how much it matters."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from policies.disclosure import Disclosure

MemoryKind = Literal["chat", "reply", "note", "value", "correction", "reflection", "plan", "profile", "observation"]
USERS_OWN_WORDS: tuple[MemoryKind, ...] = ("chat", "note", "value", "correction", "profile")
IMPORTED = "import:"


@dataclass(frozen=True)
class Memory:
    id: str
    kind: MemoryKind
    text: str
    at: datetime
    importance: int
    recalled_at: datetime
    speaker: str | None = None
    """None is the user, unless Guardian wrote the text."""
    conversation: str | None = None
    ref: str | None = None
    cites: tuple[str, ...] = ()
    log_id: str | None = None
    disclosure: Disclosure | None = None
    source: str = "api"
    """How it came: "chat", "api", "import:" and a file's name, "user" for values and the like, or "guardian"."""
    superseded_by: str | None = None
    """The later memory that says this one is no longer so."""
    tells: bool = True
    """False for a reply, a bare question or a request. They state nothing, and a small model repeats them."""

    @property
    def quoted(self) -> str:
        """As the models that search read it."""
        return f"{self.speaker}: {self.text}" if self.speaker else self.text

    @property
    def is_imported(self) -> bool:
        return self.source.startswith(IMPORTED)

    @property
    def is_users_own(self) -> bool:
        return self.kind in USERS_OWN_WORDS and self.speaker is None

    @property
    def stands(self) -> bool:
        """The user told it themselves, and it still holds. An imported file may hold anyone's words."""
        return self.is_users_own and self.tells and not (self.is_imported or self.superseded_by)


def usual_source(kind: MemoryKind) -> str:
    return {"chat": "chat", "note": "api"}.get(kind, "user" if kind in USERS_OWN_WORDS else "guardian")


_BY_KIND: dict[MemoryKind, int] = {
    "profile": 9,
    "observation": 2,
    "value": 8,
    "reflection": 7,
    "correction": 4,
    "plan": 4,
    "reply": 1,
}
_SIGNS = {
    r"\b(?:i|i'm|i've|i'll|my|we|our)\b": 2,
    r"\b(?:mother|father|mum|mom|dad|sister|brother|son|daughter|wife|husband|partner|friend|grand\w+|baby)\b": 1,
    r"\b(?:\w+day|tomorrow|tonight|next (?:week|month|year)|deadline|appointment|promised?)\b": 1,
    r"\b(?:love|hate|afraid|scared|worried|anxious|nervous|proud|lonely|happy|sad|grateful|excited|miss)\b": 1,
    r"\b(?:died|death|funeral|born|pregnant|married|engaged|divorc\w+|broke up|mov(?:ed|ing) to|diagnos\w+|allerg\w+"
    r"|surgery|hospital|fired|laid off|quit|new job|interview|exam|graduat\w+|retir\w+|remember)\b": 3,
}


def importance_of(kind: MemoryKind, text: str) -> int:
    """From 1 to 10. Rules, because a model call for each turn would cost the chat its prompt cache."""
    if kind in _BY_KIND:
        return _BY_KIND[kind]
    plain = text.lower().replace("’", "'").strip()
    signs = sum(weight for pattern, weight in _SIGNS.items() if re.search(pattern, plain))
    substance = (len(plain) > 25) + (len(plain) > 200)
    return max(1, min(10, 1 + substance + signs - 2 * plain.endswith("?")))
