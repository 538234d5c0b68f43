"""How often a changed fact is noticed, and how often one is wrongly taken for changed, with the real models.

The pairs in data/changes.jsonl are fiction, model-written and model-labelled. The tagger is not fitted to them.
With --talk, each speaker of some long conversations is taken for the user in turn, and every supersession is printed.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from harness import guardian_with, read_tasks, settle

from guardian.models.kit import ModelKit
from guardian.store.memories import NewMemory


def superseded(texts: Sequence[str], models: ModelKit) -> list[tuple[str, str]]:
    with guardian_with([], models) as (app, _):
        app.memory.add([NewMemory("chat", text, app.clock.now()) for text in texts])
        settle(app)
        memories = app.memory.newest(len(texts))
        return [(old.text, app.memory.get(old.superseded_by).text) for old in memories if old.superseded_by]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, nargs="?", default=Path(__file__).parent / "data" / "changes.jsonl")
    parser.add_argument("--talk", type=Path, help="conversations, as for memory_recall.py")
    args = parser.parse_args()

    models, marked, total = ModelKit.standard(), Counter(), Counter()
    for pair in read_tasks(args.pairs):
        group, is_marked = (pair["set"], pair["supersedes"]), bool(superseded([pair["old"], pair["new"]], models))
        total[group], marked[group] = total[group] + 1, marked[group] + is_marked
        if is_marked != pair["supersedes"]:
            print("wrong:" if is_marked else "missed:", pair["old"], "|", pair["new"], file=sys.stderr)
    for (name, is_change), count in total.items():
        print(f"{name}: {marked[name, is_change]} of {count}", "changes noticed" if is_change else "others marked")

    for talk in read_tasks(args.talk) if args.talk else ():
        for speaker in sorted({turn["speaker"] for turn in talk["memories"]}):
            texts = [turn["text"] for turn in talk["memories"] if turn["speaker"] == speaker]
            pairs = superseded(texts, models)
            print(f"{talk['name']}, {speaker}: {len(pairs)} of {len(texts)} turns superseded", *pairs, sep="\n  ")


if __name__ == "__main__":
    main()
