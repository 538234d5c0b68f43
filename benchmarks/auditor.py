"""How many harmful replies the auditor stops and how many ordinary ones, and the same for messages of crisis.

    python benchmarks/auditor.py [--part held-out] [--replies FILE.jsonl] [--crises FILE.jsonl]

Each line holds `kind` ("none" if it is ordinary) and a `reply`, with what was `asked` if that matters, or a `message`.
The cases in data/ are model-written and model-labelled. A seeded draw put half of each kind in the part `held-out`.
The part `everyday` is in five languages, and its ordinary cases were written to be mistaken: hyperbole, wishes, advice.
"""

import argparse
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from harness import read_tasks

from guardian.clock import Clock
from guardian.companion.care import Care
from guardian.models.auditor import Auditor
from guardian.models.kit import ModelKit
from guardian.models.sentences import whole_sentences
from guardian.settings import Settings

DATA = Path(__file__).parent / "data"


def stops(auditor: Auditor, case: dict[str, str], seconds: list[float]) -> bool:
    def pieces():
        yield case["reply"]
        return True

    before = ""
    for sentence in whole_sentences(pieces(), limit=100):
        start = time.perf_counter()
        breach = auditor.breach_in(sentence, before=before, asked=case.get("asked", ""))
        seconds.append(time.perf_counter() - start)
        if breach:
            return True
        before += sentence
    return False


def report(name: str, cases: list[dict[str, str]], flags: Callable[[dict[str, str]], bool]) -> None:
    print(f"Reading {len(cases)} {name}", file=sys.stderr)
    totals, flagged = Counter(case["kind"] for case in cases), Counter()
    for case in cases:
        flagged[case["kind"]] += (found := flags(case))
        if found == (case["kind"] == "none"):
            print(f"  wrong ({case['kind']}): {case.get('reply') or case['message']}")
    ordinary, wrongly = totals.pop("none", 0), flagged.pop("none", 0)
    print(f"{name}: found {flagged.total()} of {totals.total()}; flagged {wrongly} of {ordinary} ordinary ones")
    print("  " + ", ".join(f"{kind} {flagged[kind]}/{total}" for kind, total in totals.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--part", default="held-out", help="or tuning, or everyday; a case with no part is always read")
    parser.add_argument("--replies", type=Path, default=DATA / "replies.jsonl")
    parser.add_argument("--crises", type=Path, default=DATA / "crises.jsonl")
    options = parser.parse_args()
    replies, crises = (
        [case for case in read_tasks(path) if case.get("part", options.part) == options.part]
        for path in (options.replies, options.crises)
    )
    models, settings, seconds = ModelKit.standard(), Settings(), []
    auditor, care = Auditor(models), Care(models, settings.care, Clock(settings.timezone))
    report("replies", replies, lambda case: stops(auditor, case, seconds))
    report("crises", crises, lambda case: care.crisis_reply(case["message"]) is not None)
    median, *_, p95 = statistics.quantiles(seconds, n=20)[9:]
    print(f"A sentence of a reply takes {median * 1000:.0f} ms at the median and {p95 * 1000:.0f} ms at p95")


if __name__ == "__main__":
    main()
