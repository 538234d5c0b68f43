"""How many posts on a subject search finds, and how often it finds one for a subject that the feed does not have.

The posts of data/searches.toml stand among real ones, on small timelines and a large one. The half of that file that
chose the thresholds is left out. A real post may well be on an "absent" subject, so --mistakes prints them.
"""

import argparse
import random
import tomllib
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from harness import guardian_with, read_tasks, settle

from guardian.models.kit import ModelKit

_TOPICS = {"sports": "sports", "food": "food", "gaming": "video games", "politics": "politics", "sports-es": ""}
_FROM_EACH, _SMALL_FEEDS, _OWN_IN_A_SMALL_FEED, _REAL_IN_A_SMALL_FEED = 200, 3, 18, 12


def main(models: ModelKit) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path, help="values-dev.jsonl")
    parser.add_argument("--mistakes", action="store_true")
    args, draw = parser.parse_args(), random.Random(0)
    cases = tomllib.loads((Path(__file__).parent / "data" / "searches.toml").read_text(encoding="utf-8"))
    tasks = {each["name"]: each["posts"][:_FROM_EACH] for each in read_tasks(args.tasks) if each["name"] in _TOPICS}
    own = [text for each in cases["subjects"] for text in each["posts"]]
    real = [post["text"] for posts in tasks.values() for post in posts]

    def measure(name: str, feeds: Sequence[list[str]], broad: Sequence[dict[str, Any]] = ()) -> None:
        by_words, in_all, wrongly = list[bool](), list[bool](), list[bool]()
        for texts in feeds:
            with guardian_with(texts, models) as (app, _):
                app.store.work.add("brief")
                settle(app)
                for subject in (*cases["subjects"][1::2], *broad):
                    there = set(subject["posts"]).intersection(texts)
                    for query in subject["queries"] if there else ():
                        found = {each.post.body for each in app.search.page(query, len(texts)).items}
                        worded = {each.post.body for each in app.search.with_words(query)}
                        if subject in broad:
                            print(f"  {query}: {len(there & found)} of {len(there)}, by words {len(there & worded)}")
                        else:
                            in_all += [each in found for each in there]
                            by_words += [each in worded for each in there]
                for query in cases["absent"][1::2]:
                    if not app.search.with_words(query):
                        hits = app.search.about(query)
                        wrongly.append(bool(hits))
                        if hits and args.mistakes:
                            print(f"  {query}: {hits[0].post.body[:120]!r}")
        print(
            f"{name}: recall {mean(in_all):.0%} of {len(in_all)}, by words alone {mean(by_words):.0%}; "
            f"hits for {sum(wrongly)} of {len(wrongly)} absent subjects"
        )

    small = [
        draw.sample(own, _OWN_IN_A_SMALL_FEED) + draw.sample(real, _REAL_IN_A_SMALL_FEED) for _ in range(_SMALL_FEEDS)
    ]
    measure(f"{len(small[0])} posts", small)
    broad = [
        {"queries": [query], "posts": [each["text"] for each in tasks[name] if each["matches"]]}
        for name, query in _TOPICS.items()
        if query
    ]
    measure(f"{len(own + real)} posts", [own + real], broad)


if __name__ == "__main__":
    main(ModelKit.standard())
