"""What is said of each word of a wish: by the examples' markup, and by the tagger that learns from it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from guardian.understanding.tagger.network import Networks
from policies.values import Form

FORMS: tuple[str, ...] = get_args(Form)
SAID = ("subject", "tone", "name", "about", "word")
"""What a post says. A `name` may be someone whom the user follows, `about` is a name only, and a `word` is literal."""
WHO = ("person", "author", "same")
"""An `author` is one whose posts others boost. `same` points back at someone, as "her" does."""
WHERE = ("site", "server", "domain")
"""A `domain` may be either of the others."""
ROLES = ("filler", *SAID, *WHO, *WHERE, *FORMS, "language", "time", "all", "vague", "beyond")
"""`beyond` is what Guardian cannot know or do."""

Leaning = Literal["fold", "raise"]
Stance = Literal["fold", "raise", "spare", "only", "granted", "bare"]
"""`spare` makes an exception, `granted` is the "I like X" before a "but", and `bare` gives no direction."""
Force = Literal["normal", "less", "mild", "absolute"]
Link = Literal["inside", "new", "narrows", "listed"]
"""How a word joins the last slot: as more of it, in a new clause, as in "polls by Ana", or as in "polls or boosts"."""

TAGS: dict[str, tuple[str, ...]] = {
    "role": ROLES,
    "stance": get_args(Stance),
    "force": get_args(Force),
    "link": get_args(Link),
    "clause": ("outside", "opens", "within"),
    "matter": ("feed", "other"),
}
NETWORKS = Networks(TAGS, Path(__file__).parent)


@dataclass(frozen=True)
class WishSlot:
    """Some of the user's words, from `start` to `end` in the sentence, and what they are to the wish."""

    text: str
    start: int
    end: int
    role: str
    stance: Stance
    force: Force
    link: Link


@dataclass(frozen=True)
class Tagged:
    text: str
    slots: tuple[WishSlot, ...]
    clauses: tuple[tuple[int, int], ...]
    """Where each starts and ends. Greetings, reasons and asides lie outside them."""
    is_for_the_feed: bool
