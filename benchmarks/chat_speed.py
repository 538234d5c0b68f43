"""Time to the first words shown in a conversation of 20 turns: Guardian's with 10,000 memories, and the bare model's.

    python benchmarks/chat_speed.py CONVERSATIONS.jsonl --model smollm3:3b

The memories are the turns of the file's conversations, repeated, and the fortnight of `data/fortnight.toml`. The
conversation is about that fortnight, so most of its turns recall something. The bare model has the persona and the
conversation, with its prompt cached. Guardian shows whole sentences, so the bare model is timed to its first one too.
"""

import argparse
import sys
import tempfile
import time
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import numpy as np
from harness import SimulatedTime, open_guardian, read_tasks, settle

from guardian.app import Guardian
from guardian.models.backends.ollama import OllamaBackend
from guardian.models.downloads import Downloads
from guardian.models.kit import ModelKit
from guardian.models.prompting import Message
from guardian.models.sentences import whole_sentences
from guardian.models.types import Embedder, Floats
from guardian.settings import ModelSettings
from guardian.store.memories import NewMemory

# Model-written, as the fictional Noor.
CONVERSATION = (
    "Good morning, it's a grey one.",
    "Pepper's paw is healing nicely.",
    "I have been unpacking boxes for hours.",
    "The kitchen is nearly sorted.",
    "I fed the sourdough starter again.",
    "I should probably have some lunch.",
    "Douglas sent a strange email.",
    "I decided not to answer it yet.",
    "The new neighbours seem kind.",
    "They brought round some flowers.",
    "I might go for a swim later.",
    "My shoulders are stiff from lifting.",
    "Amira wants to come and stay.",
    "We have no spare bed yet.",
    "I need to practise the cello.",
    "The slow movement is the hard part.",
    "My Portuguese is coming along.",
    "It has started to rain.",
    "I made a pot of tea.",
    "I'm tempted to have a coffee after dinner.",
)


class EmbeddingEachTextOnce:
    """Spares embedding the repeats while the record is filled. Nothing that is timed goes through it."""

    def __init__(self, embedder: Embedder) -> None:
        self.name, self._one = embedder.name, cache(lambda text: embedder.embed([text])[0])

    def embed(self, texts: Sequence[str]) -> Floats:
        return np.stack(list(map(self._one, texts)))


def fill(app: Guardian, conversations: Path, count: int) -> None:
    days = tomllib.loads((Path(__file__).parent / "data" / "fortnight.toml").read_text(encoding="utf-8"))["days"]
    own = [(line[6:], None) for day in days for line in day["said"]]
    others = [(each["text"], each["speaker"]) for talk in read_tasks(conversations) for each in talk["memories"]]
    texts = [*islice(cycle(others), count - len(own)), *own]
    first = app.clock.now() - timedelta(days=1, hours=count)
    app.memory.add(
        [NewMemory("note", text, first + timedelta(hours=hour), speaker) for hour, (text, speaker) in enumerate(texts)]
    )
    settle(app)


def seconds_to_first_words(app: Guardian, now: SimulatedTime) -> list[float]:
    waits = []
    for message in CONVERSATION:
        now.moment += timedelta(minutes=1)
        began, turn = time.perf_counter(), app.talk(message)
        first = next(turn)
        waits.append(time.perf_counter() - began)
        reply = [first, *turn][-1]
        print(f"{waits[-1]:4.1f} s, {len(reply.memories)} recalled: {message}\n    {reply.reply.text}", file=sys.stderr)
        settle(app)
    return waits


def bare_seconds(model: str, persona: str) -> list[float]:
    backend = OllamaBackend(ModelSettings(backend="ollama", name=model), Downloads())
    backend.prepare()
    messages, waits = [Message("system", persona)], []
    for message in CONVERSATION:
        messages.append(Message("user", message))
        began = time.perf_counter()
        sentences = whole_sentences(backend.complete(messages, max_tokens=200, temperature=0.2), limit=3)
        first = next(sentences)
        waits.append(time.perf_counter() - began)
        messages.append(Message("assistant", "".join([first, *sentences]).strip()))
    return waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("conversations", type=Path)
    parser.add_argument("--model", required=True, help="an Ollama model")
    parser.add_argument("--memories", type=int, default=10_000)
    args = parser.parse_args()
    models, now = ModelKit.standard(), SimulatedTime()
    now.moment = now.moment.replace(hour=10)

    with tempfile.TemporaryDirectory() as folder:
        quick = replace(models, memories=EmbeddingEachTextOnce(models.memories))
        fill(open_guardian(Path(folder), quick, args.model, now), args.conversations, args.memories)
        app = open_guardian(Path(folder), models, args.model, now)
        own, bare = seconds_to_first_words(app, now), bare_seconds(args.model, app.persona.read().text)
    own, bare = median(own[1:]), median(bare[1:])
    print(f"Median of turns 2 to 20: {own:.2f} s, against {bare:.2f} s for the bare model: {own / bare:.1f} times")


if __name__ == "__main__":
    main()
