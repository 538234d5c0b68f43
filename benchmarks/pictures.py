"""How well pictures are judged, and what they cost, with the real models and a stub server.

    python benchmarks/pictures.py {subjects,photograph,first-verdicts,memory} PICTURES.jsonl [--texts TASKS.jsonl]

Each line of PICTURES.jsonl has a `name` and `posts`, each with a `picture`: a path from that file's folder. Those of
the line named `screenshots` are not photographs. TASKS.jsonl is the file of judge_quality.py. Times are CPU seconds.
"""

import argparse
import random
import time
import tomllib
from contextlib import contextmanager
from html import escape
from io import BytesIO
from itertools import cycle
from pathlib import Path
from statistics import mean

from harness import guardian_with, read_tasks, serving, settle
from PIL import Image

from guardian.models.kit import ModelKit
from tests.support.mastodon_stub import TOKEN, MastodonStub
from tests.support.pictures import attach

POSTS, PICTURES = 800, 200
VALUES = ("No politics", "No snakes")


def publish(server, texts, pictures):
    """The pictures are spread evenly, each at an address of its own."""
    every, files = len(texts) // len(pictures) if pictures else 0, iter(pictures)
    for number, text in enumerate(texts):
        attached = [attach(server, next(files).read_bytes())] if every and number % every == 0 else []
        server.publish(content=f"<p>{escape(text)}</p>", media_attachments=attached)


@contextmanager
def connected(models):
    with MastodonStub() as server, guardian_with([], models) as (app, _):
        app.accounts.connect(server.url, TOKEN)
        yield app, server


def subjects(photographs, **_):
    labels = tomllib.loads((Path(__file__).parent / "data" / "picture_labels.toml").read_text(encoding="utf-8"))
    with connected(ModelKit.standard()) as (app, server):
        publish(server, [""] * len(photographs), photographs)
        names = dict(zip(server.statuses, (each.stem for each in photographs), strict=True))
        app.syncer.sync()
        wishes = [wish for each in labels["subjects"].values() for wish in each["wishes"]] + labels["about_no_picture"]
        values = {wish: app.values.state(wish) for wish in wishes}
        settle(app)
        posts = app.verdicts.of(app.store.posts.newest(len(names)))

        def folded_by(wish):
            folding = values[wish].id, "fold"
            return {
                names[each.post.status_id]
                for each in posts
                if folding in ((reason.value_id, reason.wants) for reason in each.verdict.reasons)
            }

        f1s, wrongs = [], []
        for subject in labels["subjects"].values():
            shown, unclear = set(subject["shown"]), set(subject["unclear"])
            for wish in subject["wishes"]:
                folded = folded_by(wish) - unclear
                wrongs.append(len(folded - shown) / (len(names) - len(shown | unclear)))
                f1s += [2 * len(folded & shown) / (len(folded) + len(shown))] if shown else []
                print(f"{wish}: {len(folded & shown)} of {len(shown)}, and {len(folded - shown)} wrongly", flush=True)
        print(f"F1 {mean(f1s):.3f} over {len(f1s)} wishes; {mean(wrongs):.2%} wrongly folded over {len(wrongs)}")
        counts = {wish: len(folded_by(wish)) for wish in labels["about_no_picture"]}
        print(counts, f"{mean(counts.values()) / len(names):.2%} folded under values that are about no picture")


def photograph(photographs, **_):
    """By turns, eight at a time. Guardian's time has fetching, storing, scoring and any reading of words in it."""
    import torch
    from transformers import AutoModel, AutoProcessor

    models = ModelKit.standard()
    folder = models.downloads.folder_of(models.eyes.embedder.name)
    stock, prepare = AutoModel.from_pretrained(folder), AutoProcessor.from_pretrained(folder)

    def by_stock(some):
        with torch.inference_mode():
            images = [Image.open(BytesIO(each.read_bytes())) for each in some]
            stock.get_image_features(**prepare(images=images, return_tensors="pt"))

    with connected(models) as (app, server):
        app.values.state("No snakes")
        own = theirs = 0.0
        for start in range(0, len(photographs), 8):
            some = photographs[start : start + 8]
            publish(server, [""] * len(some), some)
            app.syncer.sync()
            while app.worker._step("work"):
                pass
            began = time.process_time()
            while app.worker._step("picture-work"):
                pass
            between = time.process_time()
            by_stock(some)
            if start:  # The first round loads the models.
                own, theirs = own + between - began, theirs + time.process_time() - between
    count = len(photographs) - 8
    print(f"Guardian {own / count:.3f} s, the stock model {theirs / count:.3f} s: {own / theirs:.2f} times")


def first_verdicts(pictures, texts, **_):
    """From the start of a sync until no post is unjudged, with the worker's threads going."""
    models, spent = ModelKit.standard(), {True: 0.0, False: 0.0}
    models.fetch()
    for has_pictures in (True, False, False, True):  # Going first costs time, so each goes first once.
        with connected(models) as (app, server):
            publish(server, texts, pictures if has_pictures else [])
            for wish in VALUES:
                app.values.state(wish)
            settle(app)
            app.worker.start()
            began = time.process_time()
            app.syncer.sync()
            while app.store.work.waiting("score", 1):
                time.sleep(0.05)
            spent[has_pictures] += (time.process_time() - began) / 2
            app.worker.stop()
            app.worker._thread.join()
            assert "unjudged" not in {each.verdict.action for each in app.verdicts.of(app.store.posts.newest(POSTS))}
    print(f"With {spent[True]:.1f} s, without {spent[False]:.1f} s: {spent[True] / spent[False]:.2f} times")


def memory(pictures, texts, **_):
    """A real server. Memories are searched throughout, and a value is added while pictures are being looked at."""
    with MastodonStub() as server, serving(model__backend="none", schedule__enabled="false") as served:
        api, later = served.api, list(VALUES[1:])
        publish(server, texts, pictures)
        api.put("demo", json={"enabled": False}).raise_for_status()
        api.put("account", json={"server": server.url, "access_token": TOKEN}).raise_for_status()
        api.post("values", json={"statement": VALUES[0]}).raise_for_status()
        api.post("memories", json={"memories": [{"text": text} for text in texts[:200]]}).raise_for_status()
        api.post("sync").raise_for_status()
        while (status := api.get("status").json())["pending"]:
            if status["stalled"]:
                raise SystemExit(status["problems"][0])
            api.get("memories", params={"q": random.choice(texts)[:80]}).raise_for_status()
            if later and sum("/files/" in each.path for each in server.calls) > PICTURES // 2:
                api.post("values", json={"statement": later.pop()}).raise_for_status()
            time.sleep(10)
    print(f"{served.peak_bytes / 1e9:.2f} GB at its peak")


def main():
    parts = {each.__name__.replace("_", "-"): each for each in (subjects, photograph, first_verdicts, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("pictures", type=Path)
    parser.add_argument("--texts", type=Path, help="for first-verdicts and memory")
    given = parser.parse_args()
    files = {
        given.pictures.parent / post["picture"]: task["name"] != "screenshots"
        for task in read_tasks(given.pictures)
        for post in task["posts"]
    }
    texts = sorted({post["text"] for task in read_tasks(given.texts) for post in task["posts"]}) if given.texts else []
    parts[given.part](
        photographs=sorted(path for path, is_photograph in files.items() if is_photograph),
        pictures=[path for path, _ in zip(cycle(sorted(files)), range(PICTURES), strict=False)],
        texts=random.Random(7).sample(texts, min(POSTS, len(texts))),
    )


if __name__ == "__main__":
    main()
