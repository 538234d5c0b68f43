"""How often a sentence is read rightly, asked about, or silently misread.

    python benchmarks/readings.py [--doubt 0.1 0.2 …] [--show]

Each wish in data/wishes.txt has its slots marked. It is right if the reader does what those slots say, or asks where
they leave a question; subjects may differ by wording that the judge would hardly tell apart. So this measures the
tagger and its doubt, and the tests hold the step from slots to readings. data/readings.jsonl has only actions.
Both are model-written and model-labelled, and the reader is fitted to neither.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

from guardian.models.embeddings import POST_EMBEDDER, SentenceEmbedder
from guardian.understanding.time import limits_in
from guardian.understanding.wishes import read_wishes, tagging
from guardian.understanding.wishes.markup import sections_of, tagged
from guardian.understanding.wishes.reader import Reader
from guardian.understanding.wishes.terms import Glossary
from policies.values import KnownPerson, Wish
from policies.wording import meaning_of

DATA = Path(__file__).parent / "data"
NOW = datetime(2026, 3, 4, 15, tzinfo=UTC)
PEOPLE = [
    KnownPerson("wanda@hill.example", "Wanda Prell", followed=True),
    KnownPerson("ikane@dale.example", "Idris Kane :verified:", followed=True),
    KnownPerson("pip@dale.example", "Pip", followed=True),
    KnownPerson("jonas@hill.example", "Jonas Ek", followed=True),
    KnownPerson("jw@dale.example", "Jonas Wirth", followed=True),
]
EMBEDDER = SentenceEmbedder(POST_EMBEDDER)

Outcome = tuple[str, list[Wish]]
seconds: list[float] = []


def read(text: str) -> list[Wish]:
    began = time.perf_counter()
    wishes = read_wishes(text, now=NOW, embedder=EMBEDDER, people=PEOPLE)
    seconds.append(time.perf_counter() - began)
    return wishes


def by_slots(lines: Iterable[str]) -> Iterator[Outcome]:
    for marked in map(tagged, lines):
        reader = Reader(Glossary(PEOPLE, limits_in(marked.text, NOW), EMBEDDER, NOW))
        meant, got = reader.read(marked), read(marked.text)
        yield _outcome(got, is_right=reader.are_alike(meant, got)), [Wish(marked.text, each.reading) for each in got]


def by_action(lines: Iterable[str]) -> Iterator[Outcome]:
    for case in map(json.loads, lines):
        got = read(case["statement"])
        is_right = got[0].reading.action == case["action"]
        yield _outcome(got, is_right=is_right), [Wish(case["statement"], each.reading) for each in got]


def _outcome(got: list[Wish], *, is_right: bool) -> str:
    return "right" if is_right else "asked" if got[0].reading.question else "wrong"


def report(name: str, outcomes: Iterable[Outcome], *, show: bool) -> None:
    counts = Counter[str]()
    for outcome, wishes in outcomes:
        counts[outcome] += 1
        if show and outcome != "right":
            readings = [each.reading for each in wishes]
            said = [each.question or meaning_of(each, UTC) for each in readings]
            print(f"  {outcome}: {wishes[0].words} ->", *said, *(f"[{each.label}]" for each in readings[0].choices))
    shares = (f"{each} {counts[each] / counts.total():.1%}" for each in ("right", "asked", "wrong"))
    print(f"{name}, {counts.total()} sentences:", ", ".join(shares))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--doubt", type=float, nargs="+", default=[tagging.DOUBT], help="thresholds to try")
    parser.add_argument("--show", action="store_true", help="list the sentences that were not read rightly")
    args = parser.parse_args()
    for tagging.DOUBT in args.doubt:
        print(f"Asking at a chance of {tagging.DOUBT}")
        for section, wishes in sections_of(DATA / "wishes.txt").items():
            report(section, by_slots(wishes), show=args.show)
        report("actions", by_action((DATA / "readings.jsonl").read_text("utf-8").splitlines()), show=args.show)
    print(f"After the first, a wish took {median(seconds[1:]):.2f} s, and at most {max(seconds[1:]):.2f} s")
