"""Checks what the language model wrote against what it was given. A small one invents and reverses details."""

import re
from collections.abc import Sequence

from guardian.models.prompting import clipped
from guardian.models.types import Entailer

_AS_THE_USER = {"you are": "I am", "you're": "I'm", "you were": "I was", "yourself": "myself", "your": "my", "you": "I"}
_ADDRESS = re.compile(rf"\b({'|'.join(_AS_THE_USER)})\b", re.IGNORECASE)
_REPORTING = re.compile(
    r"\byou(?:'ve)? (?:also )?(?:mentioned|said|shared|noted|told me)(?: that)? (?=your?\b)", re.IGNORECASE
)
_NEW_CLAUSE = re.compile(r"(?<=[.!?])\s+|[,;] (?:and |but |while )?(?=your?\b)")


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
    supported = all(entailer.logits([(evidence, claim) for claim in _claims_in(text)]) > 0)
    return None if supported else "its sources do not support it"


def _claims_in(text: str) -> list[str]:
    """One for each clause, as the user would say it. The entailment model loses its way in a long sentence."""
    clauses = _NEW_CLAUSE.split(_REPORTING.sub("", text.replace("’", "'")))
    return [_ADDRESS.sub(lambda word: _AS_THE_USER[word[0].lower()], clause) for clause in clauses]
