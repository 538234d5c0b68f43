"""Resident memory and idle CPU of `guardian serve`, with the real small models and no language model.

It judges and searches posts and memories made from your texts, then idles with the schedule on and nothing to fetch.
"""

import argparse
import json
import random
import sys
import time
from itertools import count
from pathlib import Path

import httpx
import psutil
from harness import read_tasks, serving

from guardian.models.voice import SPOKEN_RATE


def _use_speech(api: httpx.Client) -> None:
    twenty_seconds = api.get("briefing/speech").raise_for_status().content[: 20 * 2 * SPOKEN_RATE]
    api.post("transcriptions", content=twenty_seconds).raise_for_status()


def _use_every_model(api: httpx.Client, texts: list[str], with_speech: bool) -> None:
    for statement in ("No politics", "More cooking, except baking"):
        api.post("values", json={"statement": statement}).raise_for_status()
    api.post("memories", json={"memories": [{"text": text} for text in texts[:200]]}).raise_for_status()
    api.post("sync").raise_for_status()
    rounds = count()
    while (status := api.get("status").json())["pending"]:
        if status["stalled"]:
            raise SystemExit(status["problems"][0])
        api.get("memories", params={"q": random.choice(texts)[:80]}).raise_for_status()
        api.get("feed").raise_for_status()
        print(f"{status['pending']} tasks left", file=sys.stderr, flush=True)
        if with_speech and next(rounds) % 6 == 0:  # Often enough that neither model is unloaded.
            _use_speech(api)
        time.sleep(10)
    api.post("digest/today").raise_for_status()
    if with_speech:
        _use_speech(api)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path, help="JSON lines, each with `posts` that have a `text`")
    parser.add_argument("--posts", type=int, default=800)
    parser.add_argument("--idle-seconds", type=float, default=60)
    parser.add_argument("--speech", action="store_true", help="also read aloud and transcribe meanwhile")
    given = parser.parse_args()
    texts = list(dict.fromkeys(post["text"] for task in read_tasks(given.tasks) for post in task["posts"]))
    texts = random.Random(7).sample(texts, min(given.posts, len(texts)))
    with serving(texts, model__backend="none") as served:
        _use_every_model(served.api, texts, given.speech)
        # The demo makes up a post every so often. Idle is when nothing arrives.
        served.api.put("demo", json={"enabled": False}).raise_for_status()
        process = psutil.Process(served.pid)
        time.sleep(5)
        before = sum(process.cpu_times()[:2])
        time.sleep(given.idle_seconds)
        busy, resident = sum(process.cpu_times()[:2]) - before, process.memory_info().rss
    report = {"peak_mb": round(served.peak_bytes / 1e6), "idle_mb": round(resident / 1e6)}
    print(json.dumps(report | {"idle_percent_of_a_core": round(100 * busy / given.idle_seconds, 2)}))


if __name__ == "__main__":
    main()
