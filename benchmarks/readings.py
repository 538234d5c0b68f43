"""How often a sentence is read with the right action and subject.

    python benchmarks/readings.py [CASES.jsonl]

Each line holds `statement` and `action`, and may hold `subject` and `kind`.
The cases in data/readings.jsonl are model-written and model-labelled.
"""

import argparse
import json
import re
import statistics
import time
from datetime import UTC, datetime
from pathlib import Path

from guardian.feed.reading import read_value
from guardian.models.embeddings import POST_EMBEDDER, SentenceEmbedder
from guardian.models.types import Embedder
from policies.values import Reading

NOW = datetime(2026, 3, 4, 15, tzinfo=UTC)


def words(subject: str) -> set[str]:
    return set(re.findall(r"\w+", subject.lower())) - {"a", "an", "the", "and", "or"}


def report(cases: list[dict[str, str]], readings: list[Reading]) -> None:
    pairs = list(zip(cases, readings, strict=True))
    right = [(case, reading) for case, reading in pairs if reading.action == case["action"]]
    wrong = [(case, reading) for case, reading in pairs if reading.action != case["action"]]
    for case, reading in wrong:
        print(f"{reading.action}{' (asked)' * bool(reading.question)}, not {case['action']}: {case['statement']}")
    subjects = [(case, reading) for case, reading in right if "subject" in case]
    for case, reading in subjects:
        if words(case["subject"]) != words(reading.subject):
            print(f"subject {reading.subject!r}, not {case['subject']!r}: {case['statement']}")

    turned = sum({case["action"], reading.action} == {"fold", "raise"} for case, reading in wrong)
    asked = sum(reading.question is not None for _, reading in wrong)
    print(f"\naction right: {len(right)}/{len(pairs)} ({len(right) / len(pairs):.1%})")
    print(f"of the {len(wrong)} others: {turned} turned round, {asked} answered with a question")
    if subjects:
        exact = sum(words(case["subject"]) == words(reading.subject) for case, reading in subjects)
        covered = sum(words(case["subject"]) <= words(reading.subject) for case, reading in subjects)
        kinds = sum(case.get("kind", "subject") == reading.kind for case, reading in subjects)
        print(f"of {len(subjects)} subjects: {exact} exact, {covered} with no word lost, {kinds} of the right kind")


def run(path: Path, embedder: Embedder) -> None:
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    embedder.embed(["Load the model before the clock starts."])
    readings, seconds = [], []
    for case in cases:
        started = time.perf_counter()
        readings.append(read_value(case["statement"], now=NOW, embedder=embedder))
        seconds.append(time.perf_counter() - started)
    report(cases, readings)
    print(f"first call {seconds[0]:.1f} s, median call {statistics.median(seconds) * 1000:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="?", type=Path, default=Path(__file__).parent / "data" / "readings.jsonl")
    run(parser.parse_args().cases, SentenceEmbedder(POST_EMBEDDER))
