"""Checks what the language model wrote against what it was given. A small one invents and reverses details."""

import re
from collections.abc import Sequence

from guardian.models.prompting import clipped
from guardian.models.types import Entailer

_AS_THE_USER = {"you are": "I am", "you're": "I'm", "you were": "I was", "yourself": "myself", "your": "my", "you": "I"}
_ADDRESS = re.compile(rf"\b({'|'.join(_AS_THE_USER)})\b", re.IGNORECASE)


def invented_detail(text: str, sources: Sequence[str]) -> str | None:
    """A number, link or name that is in none of the sources."""
    known = " ".join(sources).lower()
    details = re.findall(r"https?://\S+|\d+|(?<=[a-z,] )[A-Z][a-z]+", text)
    return next((f"“{each}” is not in its sources" for each in details if each.lower() not in known), None)


def unsupported(text: str, sources: Sequence[str], entailer: Entailer) -> str | None:
    """`text` speaks to the user, and the sources are the user's own words."""
    if not re.search(r"\byour?\b", text, re.IGNORECASE) or re.search(r"\bI\b|\bmy\b", text):
        return "it does not speak to the user"
    if fault := invented_detail(text, sources):
        return fault
    evidence = " ".join(clipped(source) for source in sources)
    claims = [
        _ADDRESS.sub(lambda word: _AS_THE_USER[word[0].lower()], each)
        for each in re.split(r"(?<=[.!?])\s+", text.replace("’", "'"))
    ]
    supported = entailer.logits([(evidence, claim) for claim in claims]).min() > 0
    return None if supported else "its sources do not support it"
