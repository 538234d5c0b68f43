"""How long a reply takes before a large import, while it is read and stored, and while it is indexed.

    python benchmarks/import_speed.py [--days 3650] [--model NAME]

The diary is generated: a file for each day, of five paragraphs. The default model is tiny, so that the times show what
Guardian does around it: saving, routing and recall.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from itertools import count

import httpx
from harness import serving

_WORDS = "walked river bread sister train garden rain letter market tired glad cooked with the to and after a long"
_MESSAGES = ("What is my sister called?", "I went for a walk today.", "What did I say about the garden?")
_PAUSE = 1.0


def diary(days: int) -> list[tuple[str, tuple[str, bytes]]]:
    chance, files = random.Random(0), []
    for day in (date(2026, 1, 1) - timedelta(days=back) for back in range(days)):
        paragraphs = (
            " ".join(chance.choices(_WORDS.split(), k=chance.randint(10, 90))).capitalize() + "." for _ in range(5)
        )
        files.append(("files", (f"Diary/{day}.md", "\n\n".join(paragraphs).encode())))
    return files


def report(phase: str, api: httpx.Client, goes_on: Callable[[int], bool]) -> None:
    took = []
    for turn in count():
        if not goes_on(turn):
            break
        start = time.perf_counter()
        api.post("/chat", json={"message": _MESSAGES[turn % len(_MESSAGES)]}).raise_for_status()
        took.append(time.perf_counter() - start)
        time.sleep(_PAUSE)
    print(
        f"{phase}: {len(took)} replies, median {statistics.median(took):.2f} s, slowest {max(took):.2f} s", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=3650)
    parser.add_argument("--model", default="smollm2:135m", help="A model of the local Ollama")
    options = parser.parse_args()
    model = {"model__backend": "ollama", "model__name": options.model}
    files = diary(options.days)
    with serving(schedule__enabled="false", **model) as served, ThreadPoolExecutor(1) as background:
        api = served.api
        api.post("/memories", json={"memories": [{"text": "My sister is called Ines. She has a garden."}]})
        report("Loading the models", api, lambda turn: turn < 3 or bool(api.get("/status").json()["pending"]))
        report("Before", api, lambda turn: turn < 9)
        start = time.perf_counter()
        importing = background.submit(api.post, "/memory-uploads", files=files)
        report("While it is read and stored", api, lambda turn: not (turn and importing.done()))
        print(f"{importing.result().json()['added']:,} memories in {time.perf_counter() - start:.0f} s")
        report("While it is indexed", api, lambda turn: turn < 9)


if __name__ == "__main__":
    main()
