"""How long 800 posts take under 10 values, beside three baselines from the same run. Run it on an idle machine.

    python benchmarks/judge_speed.py TASKS.jsonl [--ollama MODEL]

The file is that of judge_quality.py. The two slow baselines are timed on a sample and scaled up.
"""

import argparse
import random
import time
from pathlib import Path

from harness import guardian_with, read_tasks, settle

from guardian.feed.judge.assessment import claims_of
from guardian.models.kit import ModelKit

POSTS, PAIRS_SAMPLED, POSTS_ASKED, CORRECTIONS = 800, 400, 8, 10


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def bare_embedding(models, texts):
    from sentence_transformers import SentenceTransformer

    stock = SentenceTransformer(str(models.downloads.folder_of(models.posts.name)))
    stock.encode(texts[:32])
    return timed(lambda: stock.encode(texts))


def stock_entailment_per_pair(models, pairs):
    """In full precision and sorted by length, the fastest way that needs no new code."""
    import torch
    from sentence_transformers import CrossEncoder

    stock = CrossEncoder(str(models.downloads.folder_of(models.entailer.name)), model_kwargs={"dtype": torch.float32})
    stock.predict(pairs[:8])
    return timed(lambda: stock.predict(sorted(pairs, key=lambda pair: len(pair[0])), batch_size=16)) / len(pairs)


def chat_model_per_post(name, statements, texts):
    """One call for all the values, which come first so that the model caches them."""
    import ollama

    wishes = "\n".join(f"{number}. {statement}" for number, statement in enumerate(statements, start=1))

    def ask(text):
        prompt = f"{wishes}\nGive the number of the wish that would hide this post, or 0.\nPost: {text}"
        ollama.chat(name, [{"role": "user", "content": prompt}], options={"num_predict": 2, "num_ctx": 4096})

    ask("Load the model.")
    return timed(lambda: [ask(text) for text in texts]) / len(texts)


def first_verdicts(app):
    while app.store.work.waiting("score", 1):
        app.worker.step()
    assert all(each.verdict.action != "unjudged" for each in app.feed.page("all", 200).items)


def correction_to_feed(app, post_id, value):
    """Until it has carried over to similar posts, and a page of the feed is built."""
    app.corrections.correct(post_id, "fold", value.id)
    app.worker.step()
    app.feed.page("kept", 50)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--ollama", metavar="MODEL", help="also time this chat model as a judge")
    args, models, chance = parser.parse_args(), ModelKit.standard(), random.Random(0)
    tasks = read_tasks(args.tasks)
    texts = chance.sample(sorted({post["text"] for task in tasks for post in task["posts"]}), POSTS)
    # A repeated value would be judged once, so another takes its place.
    statements = [*dict.fromkeys(task["value"] for task in tasks), "More music."][:10]

    with guardian_with(["Load the models before the clock starts."], models) as (app, _):
        app.values.state("No warm-ups")
        settle(app)
    bare = bare_embedding(models, texts)
    with guardian_with(texts, models) as (app, ids):
        values = [app.values.state(statement) for statement in statements]
        first = timed(lambda: first_verdicts(app))
        final = first + timed(lambda: settle(app))
        asked = app.store.db.scalar("SELECT count(*) FROM entailments")
        corrections = [timed(lambda at=at: correction_to_feed(app, ids[at], values[at])) for at in range(CORRECTIONS)]
    pairs = [(text, claims_of(value.reading)[0]) for text in texts for value in values]
    every_pair = stock_entailment_per_pair(models, chance.sample(pairs, PAIRS_SAMPLED)) * len(pairs)

    print(f"bare embedding {bare:.1f} s; first verdicts {first:.1f} s ({first / bare:.2f} of it)")
    print(
        f"every pair {every_pair:.0f} s; final verdicts {final:.0f} s ({final / every_pair:.2f} of it, {asked} pairs)"
    )
    print(f"slowest of {CORRECTIONS} corrections: {max(corrections):.2f} s")
    if args.ollama:
        asking = chat_model_per_post(args.ollama, statements, texts[:POSTS_ASKED]) * POSTS
        print(f"asking {args.ollama} about each post {asking:.0f} s ({asking / first:.0f} times the first verdicts)")


if __name__ == "__main__":
    main()
