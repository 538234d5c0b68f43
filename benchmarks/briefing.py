"""Stories among real posts: how many are found, what is wrongly put into them, and how long the briefing is and takes.

    python benchmarks/briefing.py TASKS [--half held_out] [--speed]

TASKS has the real posts, in the format of judge_quality.py. They have true stories of their own, with no labels, so
each story that was not planted is printed to be read.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

from days import DATA, HALVES, Day, days_of, real_posts, receive
from harness import guardian_with, settle

from connectors.post import Post
from guardian.app import Guardian
from guardian.cli.briefing import in_words
from guardian.feed.briefing.parts import Story
from guardian.feed.gists import gists_of
from guardian.models.kit import ModelKit
from guardian.web.api.briefing import get_briefing


def score(day: Day, stories: Sequence[Story]) -> Counter[str]:
    """A story is nearly whole if it lacks one post at most, or a fifth."""
    tally, most = Counter(planted=len(day.stories)), Counter[int]()
    for story in stories:
        ids = {each.post.status_id for each in story.posts}
        count, number = max((len(ids & planted), number) for number, planted in enumerate(day.stories))
        tally["posts in stories"] += len(ids)
        print(f"“{story.title}” {story.key_words}, {count} of {len(ids)} planted", file=sys.stderr)
        if count > 1:
            most[number] = max(most[number], count)
            tally["strangers in planted stories"] += len(ids) - count
        else:
            tally["posts in other stories"] += len(ids)
            print(
                *(f"      {' '.join(each.post.text.split())[:140]}" for each in story.posts), sep="\n", file=sys.stderr
            )
    sizes = [(len(day.stories[number]), count) for number, count in most.items()]
    return tally + Counter(found=len(most), nearly_whole=sum(size - count <= max(1, size / 5) for size, count in sizes))


def seconds_to_brief(app: Guardian) -> tuple[float, float]:
    """The first look, and the median of three more."""
    times = []
    for _ in range(4):
        started = time.perf_counter()
        app.briefer.briefing()
        times.append(time.perf_counter() - started)
    return times[0], median(times[1:])


def time_it(posts: Sequence[Post], models: ModelKit) -> None:
    """The ten days have the same texts, which are embedded and split into words once."""
    with guardian_with([], models) as (app, _):
        receive(app, posts)
        for embedder in (models.posts, models.memories):
            embedder.embed(["ready"])
        started = time.perf_counter()
        gists_of(app.store.posts.newest(len(posts)), app.surveyor.spaces, embed_at_most=10 * len(posts))
        print(f"embedding {len(posts)}: {time.perf_counter() - started:.1f} s")
        settle(app)
        print(f"briefing {len(posts)}: first %.2f s, then %.2f s" % seconds_to_brief(app))
        said = in_words(get_briefing(app).model_dump(mode="json"))
        print(f"{len(said.split())} words, against {sum(len(each.text.split()) for each in posts)} in the posts")
        receive(app, [replace(each, status_id=f"{day}-{each.status_id}") for day in range(9) for each in posts])
        settle(app)
        print(f"briefing {10 * len(posts)}: first %.2f s, then %.2f s" % seconds_to_brief(app))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--half", choices=HALVES, default="tuning")
    parser.add_argument("--speed", action="store_true")
    args, models, tally = parser.parse_args(), ModelKit.standard(), Counter[str]()
    days = list(days_of(DATA / f"stories_{args.half}.toml", real_posts(args.tasks, args.half)))
    if args.speed:
        time_it(days[0].posts, models)
        return
    for day in days:
        with guardian_with([], models) as (app, _):
            receive(app, day.posts)
            settle(app)
            tally += score(day, app.briefer.briefing().stories)
    print(*(f"{name}: {count}" for name, count in tally.items()), sep="\n")


if __name__ == "__main__":
    main()
