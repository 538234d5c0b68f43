"""Reads the example files, and draws labelled messages from them. docs/understanding.md explains the markup."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import cast

from guardian.understanding.messages.tags import ACTS, DETAILS, TAGS
from guardian.understanding.tagger.typists import as_typed
from policies.meaning import Clause, Role, Slot

FOLDER = Path(__file__).parent / "examples"
HARD = Path(__file__).parent / "hard_examples"
"""Kinds of message that need more rounds than the rest."""
_MARK = re.compile(r"(<[a-z:]+ |\{[a-z]+ |[>}])")
_CLAUSE = re.compile(r"<([a-z:]+) [^>]+>")
_SLOT = re.compile(r"\{([a-z]+) [^}]+\}")
_TRADE_RATE, _JOIN_RATE, _BARE_RATE = 0.25, 0.15, 0.25
_LIST_RATE = 0.35
_SHORT = 90
_JOINTS = (". ", ". ", ", ", " ", ", also ", " and ", ". oh and ", "! ")
_RUNS_ON = ("<write ", "<hearsay ")
"""Whatever came after these could be part of them."""


@dataclass(frozen=True)
class Example:
    text: str
    clauses: tuple[Clause, ...]


def lines_of(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("# ")]


def example_of(marked: str) -> Example:
    """From a message with its markup, such as `ugh, <plan {what dentist} {when at 3pm}>`."""
    text, clauses, slots, opened, begun = "", list[Clause](), list[Slot](), 0, 0
    act = detail = role = ""
    for piece in _MARK.split(marked):
        if piece.startswith("<"):
            (act, _, detail), opened, slots = piece[1:-1].partition(":"), len(text), []
        elif piece.startswith("{"):
            role, begun = piece[1:-1], len(text)
        elif piece == "}":
            slots.append(Slot(cast(Role, role), begun, len(text)))
        elif piece == ">":
            roles = {each.role for each in slots}
            if act not in ACTS or detail not in DETAILS.get(act, ("",)) or not roles <= set(TAGS["role"]):
                raise ValueError(f"Unknown markup in {marked!r}")
            clauses.append(Clause(act, opened, len(text), detail, tuple(slots)))
        else:
            text += piece
    return Example(text, tuple(clauses))


def drawn(count: int, seed: int, folder: Path = FOLDER) -> list[Example]:
    """The same ones for the same seed."""
    return list(islice(_rounds(random.Random(seed), folder), count))


def _rounds(chance: random.Random, folder: Path) -> Iterator[Example]:
    """Round after round of the lines. English ones trade slots and are joined, so that the frame is learnt."""
    lines = [(line, path.parent == folder) for path in sorted(folder.rglob("*.txt")) for line in lines_of(path)]
    english = [line for line, is_english in lines if is_english]
    short = [line for line in english if len(line) < _SHORT and len(line.split()) > 4]
    slots = defaultdict(list)
    for clause in _CLAUSE.finditer("\n".join(english)):
        for slot in _SLOT.finditer(clause[0]):
            slots[clause[1], slot[1]].append(slot[0])

    def traded(clause: re.Match[str]) -> str:
        # A title says which half of the day its hour means, so it keeps both.
        rate = 0 if clause[1].endswith((":am", ":pm", ":either")) else _TRADE_RATE
        return _SLOT.sub(
            lambda slot: chance.choice(slots[clause[1], slot[1]]) if chance.random() < rate else slot[0], clause[0]
        )

    facts = [each[0] for each in _CLAUSE.finditer("\n".join(english)) if each[1].startswith("fact:")]
    joinable = {line for line in short if not any(each in line for each in _RUNS_ON)}
    while True:
        for line, is_english in chance.sample(lines, len(lines)):
            if line in joinable and chance.random() < _JOIN_RATE:
                line = re.sub(r"[.!](?=>?$)", "", line) + chance.choice(_JOINTS) + chance.choice(short)
            elif is_english and line.count("<fact:") == 1 and line.endswith(">") and chance.random() < _LIST_RATE:
                for fact in chance.sample(facts, chance.randint(1, 2)):  # As when people introduce themselves.
                    line = re.sub(r"[.!](?=>$)", "", line) + chance.choice([", ", ", ", " and ", ". "]) + fact
            if chance.random() < _BARE_RATE:
                line = re.sub(r"(?<=[\w}>])[.?!](?=>?$)|(?<=>),(?= <)", "", line)
            yield example_of(as_typed(_CLAUSE.sub(traded, line) if is_english else line, _MARK, chance))
