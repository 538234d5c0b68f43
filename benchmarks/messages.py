"""How well the tagger understands messages that it was not fitted to.

python benchmarks/messages.py [FILE] [--mistakes]

The file has the markup of docs/understanding.md. data/messages.txt is model-written and model-labelled.
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from statistics import median

from guardian.models.kit import ModelKit
from guardian.understanding.messages import read_message
from guardian.understanding.messages.markup import example_of, lines_of
from policies.meaning import PLANNING, REQUESTING, SURE, Clause

_ALIKE = {"went": "tell", "hearsay": "tell", "changed": "fact"}


def what_it_asks(clauses: list[Clause]) -> list[str]:
    """How many remarks a story is cut into does not matter."""
    return [act for each in clauses if (act := _ALIKE.get(each.act, each.act)) != "tell"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).parent / "data" / "messages.txt")
    parser.add_argument("--mistakes", action="store_true")
    args, embedder, counts, seconds = parser.parse_args(), ModelKit.standard().posts, Counter[str](), []
    for line in lines_of(args.file):
        example, began = example_of(line), time.monotonic()
        read = read_message(example.text, embedder)
        seconds.append(time.monotonic() - began)
        is_right = what_it_asks(read) == what_it_asks(list(example.clauses))
        counts.update({"messages": 1, "with every act right": is_right})
        for name, acts in (("changes of plan", PLANNING), ("requests", REQUESTING)):
            wanted = sum(each.act in acts for each in example.clauses)
            sure = sum(each.act in acts and each.chance(*acts) >= SURE for each in read)
            counts.update(
                {name: wanted, f"{name} missed": max(0, wanted - sure), f"{name} invented": max(0, sure - wanted)}
            )
        if args.mistakes and not is_right:
            print(line, *(f"{each.words(example.text)!r} {each.chances}" for each in read), sep="\n    ")
    print(*(f"{name}: {count}" for name, count in counts.items()), f"median {median(seconds):.3f} s", sep="\n")


if __name__ == "__main__":
    main()
