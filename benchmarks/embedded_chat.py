"""Time and memory of a conversation with the embedded model, beside the same file in Ollama. Run it on an idle machine.

    python benchmarks/embedded_chat.py [--model NAME]

It adds the file to the local Ollama under a name of its own, and removes that afterwards. Each Guardian first judges
the demo's feed and searches memories, so that every small model is in memory too.
"""

import argparse
import sys
import time
from statistics import median

import httpx
import ollama
from chat_speed import CONVERSATION
from harness import serving

from guardian.models.choice import EMBEDDED_MODEL
from guardian.models.downloads import Downloads
from guardian.models.gguf_files import fetch_gguf

IN_OLLAMA, TURNS = "guardian-benchmark", 8


def wait_for_work(api: httpx.Client) -> None:
    while api.get("status").json()["pending"]:
        time.sleep(0.5)


def converse(backend: str, name: str) -> None:
    turns = []
    with serving(model__backend=backend, model__name=name, schedule__enabled="false") as served:
        api = served.api
        api.post("sync").raise_for_status()
        api.post("values", json={"statement": "No politics"}).raise_for_status()
        api.post("memories", json={"memories": [{"text": text} for text in CONVERSATION[TURNS:]]}).raise_for_status()
        api.get("memories", params={"q": "What do I play?"}).raise_for_status()
        for message in CONVERSATION[:TURNS]:
            wait_for_work(api)
            began = time.perf_counter()
            reply = api.post("chat", json={"message": message}).raise_for_status().json()["reply"]["text"]
            turns.append((time.perf_counter() - began, len(reply.split())))
            print(f"{turns[-1][0]:5.1f} s: {message}\n    {reply}", file=sys.stderr, flush=True)
    seconds, words = map(median, zip(*turns[1:], strict=True))
    print(f"{backend}: first turn {turns[0][0]:.1f} s; later turns {seconds:.1f} s for {words} words", end="; ")
    print(f"Guardian's peak {served.peak_bytes / 1e9:.2f} GB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default=EMBEDDED_MODEL)
    parser.add_argument("--template-of", default="smollm3:3b", help="the Ollama model whose chat template fits it")
    given = parser.parse_args()
    file = fetch_gguf(given.model, Downloads())
    converse("embedded", given.model)
    files, template = {file.name: ollama.Client().create_blob(file)}, ollama.show(given.template_of).template
    ollama.create(IN_OLLAMA, files=files, template=template, parameters={"num_ctx": 4096})
    try:
        converse("ollama", IN_OLLAMA)
    finally:
        ollama.delete(IN_OLLAMA)


if __name__ == "__main__":
    main()
