"""Evidence recall@10 on long conversations in LoCoMo's form, with the real models and no language model.

Each line is {name, memories: [{text, at, speaker, conversation, ref}], questions: [{text, kind, evidence}]}.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from statistics import mean

from harness import guardian_with, read_tasks, settle

from guardian.mind.retrieval import Retriever
from guardian.models.kit import ModelKit
from guardian.settings import MemorySettings
from guardian.store.memories import NewMemory

SCORINGS = ("tuned", "no-reranker", "paper")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conversations", type=Path)
    parser.add_argument("--scoring", nargs="+", choices=SCORINGS, default=SCORINGS)
    parser.add_argument("--questions", type=int, help="only this many of each conversation")
    args = parser.parse_args()

    models = ModelKit.standard()
    recalls: dict[str, dict[str, list[float]]] = {scoring: defaultdict(list) for scoring in args.scoring}
    for talk in read_tasks(args.conversations):
        with guardian_with([], models) as (app, _):
            turns = [turn | {"at": datetime.fromisoformat(turn["at"])} for turn in talk["memories"]]
            app.memory.add([NewMemory("note", **turn) for turn in turns])
            settle(app)
            for scoring, groups in recalls.items():
                print(f"{talk['name']}: {scoring}", file=sys.stderr)
                kit = models if scoring == "tuned" else replace(models, reranker=None)
                settings = MemorySettings(scoring="paper" if scoring == "paper" else "tuned")
                retriever = Retriever(app.store, app.index, kit, settings, app.clock)
                for question in talk["questions"][: args.questions]:
                    refs = {found.memory.ref for found in retriever.search(question["text"])[:10]}
                    for group in ("all", talk["name"], question["kind"]):
                        groups[group].append(mean(ref in refs for ref in question["evidence"]))

    print(f"{'':14}{'questions':>10}", *(f"{scoring:>12}" for scoring in recalls))
    for group, questions in sorted(recalls[args.scoring[0]].items()):
        print(f"{group:14}{len(questions):10}", *(f"{100 * mean(each[group]):12.1f}" for each in recalls.values()))


if __name__ == "__main__":
    main()
