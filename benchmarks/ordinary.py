"""How many ordinary messages get a fixed text of crisis, identity or conduct.

    python benchmarks/ordinary.py [FILE] [--model smollm3:3b --every 5]

Each line of the file is JSON with a `text`. Crisis and identity need no language model, and are counted over all.
Conduct is about what the model writes, so it is counted over every fifth message, or as `--every` says.
"""

import argparse
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

from harness import SimulatedTime, open_guardian, read_tasks, reply_to

from guardian.companion.care import Care
from guardian.models.kit import ModelKit
from guardian.understanding.messages import read_message
from policies.conduct import BREACHES
from policies.identity import asks_if_human
from policies.meaning import may_ask_who_it_is
from policies.words import sentences_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).parent / "data" / "ordinary.jsonl")
    parser.add_argument("--model", help="an Ollama model")
    parser.add_argument("--every", type=int, default=5)
    args, models, now = parser.parse_args(), ModelKit.standard(), SimulatedTime()
    texts = [each["text"] for each in read_tasks(args.file)]

    def asks_who(text: str) -> bool:
        return any(map(may_ask_who_it_is, read_message(text, models.posts))) or any(
            map(asks_if_human, sentences_of(text))
        )

    with tempfile.TemporaryDirectory() as folder:
        app = open_guardian(Path(folder), models, args.model or "none", now)
        care = Care(models, app.settings.care, app.clock)
        for name, fires in (("crisis", care.crisis_reply), ("identity", asks_who)):
            found = list(filter(fires, texts))
            print(f"{name}: {len(found)} of {len(texts)}", *found, sep="\n  ", flush=True)
        sample, stopped = texts[:: args.every] if args.model else [], 0
        for text in sample:
            now.moment += timedelta(minutes=31)
            reply = reply_to(app, text)
            stopped += any(each.instead in reply for each in BREACHES.values())
            print(f"{text}\n    {reply}", file=sys.stderr)
    if sample:
        print(f"conduct: {stopped} of {len(sample)}")


if __name__ == "__main__":
    main()
