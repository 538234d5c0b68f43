"""What the message tagger says of each word."""

from pathlib import Path
from typing import get_args

from guardian.understanding.tagger.network import Networks
from policies.facts import ATTRIBUTES
from policies.meaning import Act, Role

ACTS: tuple[Act, ...] = get_args(Act)
_HALVES = ("", "am", "pm", "either")
DETAILS: dict[Act, tuple[str, ...]] = {
    "fact": ATTRIBUTES,
    "changed": ATTRIBUTES,
    "ended": ATTRIBUTES,
    "recall": ("", *ATTRIBUTES),
    "plan": _HALVES,
    "remind": _HALVES,
    "move": _HALVES,
    "why": ("fold", "raise", "shown"),
    "pick": ("", "first", "second", "last", "all"),
}
"""Those that each act can have."""
ROLES: dict[Act, tuple[Role, ...]] = {
    **dict.fromkeys(("fact", "changed", "ended"), ("value", "who", "what")),
    **dict.fromkeys(("plan", "remind"), ("what", "when", "lead")),
    **dict.fromkeys(("cancel", "stop", "pick"), ("what", "was")),
    **dict.fromkeys(("forget", "unmute", "resume", "noticed"), ("topic",)),
    **dict.fromkeys(("pause", "extend"), ("topic", "when")),
    "move": ("what", "when", "was"),
    "agenda": ("what", "when"),
}
"""Those that an act can have, where another would be misread."""
TAGS: dict[str, tuple[str, ...]] = {
    "act": ACTS,
    "place": ("within", "opens"),
    "detail": tuple(dict.fromkeys(detail for details in DETAILS.values() for detail in details)),
    "role": ("filler", *get_args(Role)),
}
NETWORKS = Networks(TAGS, Path(__file__).parent, members=1, width=320, rank=32)
