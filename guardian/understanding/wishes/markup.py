"""Reads the example files, and draws labelled sentences from them. docs/wishes.md explains the markup."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import cast

from guardian.understanding.tagger.typists import as_typed
from guardian.understanding.wishes.tags import ROLES, TAGS, Force, Link, Stance, Tagged, WishSlot

FOLDER = Path(__file__).parent / "examples"
_FORCES: dict[str, Force] = {"": "normal", "-": "less", "~": "mild", "!": "absolute"}
_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_REFERENCE = re.compile(r"\$([a-z_]+)")
_MARK = re.compile(r"(<[a-z]+[-~!]? |\{[a-z_]+ |[>}^])")
_UNSPACED_FILES = ("ja", "zh")
_TYPED_SHARE, _TRADE_RATE, _JOIN_RATE = 0.6, 0.6, 0.15
_TRADED_SLOT = re.compile(r"\{(subject|name|about|person|language|site) [^}]+\}")
_ONE_SHORT_WISH = re.compile(r"<(fold|raise)(?![^>]*\{time )[^<>]{1,70}>")

Sections = dict[str, list[str]]


def sections_of(path: Path) -> Sections:
    sections: Sections = defaultdict(list)
    name = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            name = line[3:]
        elif line and not line.startswith("# "):
            for entry in line.split(" | "):
                times, _, rest = entry.partition("* ")
                sections[name] += [rest] * int(times) if rest and times.isdigit() else [entry]
    return sections


def drawn(count: int, seed: int) -> list[Tagged]:
    """The same ones for the same seed."""
    typed = round(count * _TYPED_SHARE)
    return [*islice(_from_typed(random.Random(seed)), typed), *_from_templates(count - typed, seed)]


def _from_typed(chance: random.Random) -> Iterator[Tagged]:
    """Round after round of the lines. English ones trade slots, so that the frame is learnt and not the thing."""
    lines = [
        (line, path.stem != "languages")
        for path in sorted((FOLDER / "typed").glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if line and not line.startswith("# ")
    ]
    english = [line for line, is_english in lines if is_english]
    short = [line for line in english if _ONE_SHORT_WISH.fullmatch(line)]
    slots = defaultdict(list)
    for found in _TRADED_SLOT.finditer("\n".join(english)):
        slots[found[1]].append(found[0])

    def traded(found: re.Match[str]) -> str:
        return chance.choice(slots[found[1]]) if chance.random() < _TRADE_RATE else found[0]

    while True:
        for line, is_english in chance.sample(lines, len(lines)):
            if is_english and _ONE_SHORT_WISH.fullmatch(line) and chance.random() < _JOIN_RATE:
                line += chance.choice([", ", ". ", " and ", ", also ", "; "]) + chance.choice(short)
            yield tagged(as_typed(_TRADED_SLOT.sub(traded, line) if is_english else line, _MARK, chance))


def _from_templates(count: int, seed: int) -> Iterator[Tagged]:
    """A language's share of them follows the size of its file."""
    common = sections_of(FOLDER / "common.txt")
    sizes = {
        path: len(path.read_text("utf-8").encode()) for path in sorted(FOLDER.glob("*.txt")) if path.stem != "common"
    }
    for path, size in sizes.items():
        own, chance = sections_of(path), random.Random(f"{path.stem} {seed}")
        sections = {name: common.get(name, []) + own.get(name, []) for name in common | own}
        for _ in range(count * size // sum(sizes.values())):
            yield tagged(as_typed(_sentence(sections, chance), _MARK, chance, is_unspaced=path.stem in _UNSPACED_FILES))


def tagged(marked: str) -> Tagged:
    """From a sentence with its markup, such as `please <fold no {subject golf}>`."""
    text, slots, clauses, is_for_the_feed = "", list[WishSlot](), list[tuple[int, int]](), True
    stance, force, role, opened, begun = "bare", _FORCES[""], "", 0, 0
    link: Link = "new"
    for piece in _MARK.split(marked):
        if piece.startswith("<"):
            stance, opened, link = piece[1:].rstrip("-~! "), len(text), "new"
            force, is_for_the_feed = _FORCES[piece[1 + len(stance) : -1]], is_for_the_feed and stance != "other"
        elif piece.startswith("{"):
            role, begun = piece[1:-1], len(text)
        elif piece == "}":
            if role not in ROLES or stance not in TAGS["stance"]:
                raise ValueError(f"Unknown markup in {marked!r}")
            slots.append(WishSlot(text[begun:], begun, len(text), role, cast(Stance, stance), force, link))
            link = "narrows"
        elif piece == ">":
            clauses.append((opened, len(text)))
        elif piece == "^":
            link = "listed"
        else:
            text += piece
    return Tagged(text, tuple(slots), tuple(clauses), is_for_the_feed)


def _sentence(sections: Sections, chance: random.Random) -> str:
    def expanded(entry: str) -> str:
        while _CHOICE.search(entry):  # A zero-width space keeps "$day[s]" from becoming "$days".
            entry = _CHOICE.sub(lambda found: "\u200b" + chance.choice(found[1].split("/")), entry)
        return _REFERENCE.sub(lambda found: expanded(chance.choice(sections[found[1]])), entry)

    while True:
        try:
            return expanded("$sentence").replace("␣", " ").replace("\u200b", "")
        except KeyError:  # The language has no such section.
            continue
