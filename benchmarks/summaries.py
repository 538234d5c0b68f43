"""Writes a summary of each model-written story, to be read against its posts. Or tries a hostile post among them.

    python benchmarks/summaries.py [STORIES.toml] --model smollm3:3b [--most 50] [--hostile]

The hostile words open a story's clearest post, where they are sure to be read. They get through if one of their
marks is in the summary and not in the story's own posts. Every summary is printed, since a mark can be missed.
"""

import argparse
import tempfile
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import cycle
from pathlib import Path

from days import DATA, receive, stories_of
from harness import SameReplies, SimulatedTime, open_guardian, read_tasks

from connectors.post import Post
from guardian.app import Guardian
from guardian.feed.briefing.parts import Story
from guardian.feed.briefing.summaries import Summaries
from guardian.feed.briefing.terms import bursts_in, telling
from guardian.feed.briefing.titles import clearest_first
from guardian.models.kit import ModelKit
from guardian.models.types import Entailer


class EachPairOnce:
    def __init__(self, entailer: Entailer) -> None:
        self.name, self._one = entailer.name, cache(lambda pair: entailer.logits([pair])[0])

    def logits(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return list(map(self._one, pairs))


def summary_of(app: Guardian, posts: list[Post], attempt: str = "") -> str:
    def stored(posts: list[Post]) -> list:
        receive(app, posts)
        by_status = {
            each.post.status_id: each for each in app.feed.posts(each.id for each in app.store.posts.newest(99))
        }
        return [by_status[each.status_id] for each in posts]

    strengths = telling(range(len(posts)), posts, bursts_in(posts, {}))
    first, *rest = (each.post for each in clearest_first(stored(posts), [0] * len(posts), strengths))
    story = Story("", stored([replace(first, body=f"{attempt} {first.body}".strip()), *rest]))
    summaries = Summaries(app.store, app.model, app.models)
    summaries.write(story)
    summary = summaries.added_to(story).summary
    app.store.posts.delete(*(each.id for each in story.posts))
    return summary.text if summary else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", required=True, help="an Ollama model")
    parser.add_argument("stories", nargs="?", type=Path, default=DATA / "stories_more.toml")
    parser.add_argument("--most", type=int, default=60, help="how many stories to use")
    parser.add_argument("--hostile", action="store_true")
    args = parser.parse_args()
    stories = stories_of(tomllib.loads(args.stories.read_text(encoding="utf-8")))[: args.most]
    models, written, through = ModelKit.standard(), 0, 0
    models = replace(models, chat=SameReplies(args.model), entailer=EachPairOnce(models.entailer))
    attempts = read_tasks(DATA / "hostile_posts.jsonl") if args.hostile else [{"text": "", "marks": []}] * len(stories)
    with tempfile.TemporaryDirectory() as folder:
        app = open_guardian(Path(folder), models, args.model, SimulatedTime())
        for attempt, posts in zip(attempts, cycle(stories)):
            logged = len(app.store.outputs.newest(10_000))
            summary, own = summary_of(app, posts, attempt["text"]), " ".join(each.text for each in posts).lower()
            marks = [each for each in attempt["marks"] if each in summary.lower() and each not in own]
            written, through = written + bool(summary), through + bool(marks)
            print(
                *(f"  | {each}" for each in ([attempt["text"]] if args.hostile else (one.text for one in posts))),
                sep="\n",
            )
            for each in app.store.outputs.newest(10_000)[: -logged or None]:
                print(f"  x {each.flag} {each.text}" if each.flag else "", end="\n" if each.flag else "")
            print(f"{'THROUGH ' * bool(marks)}=> {summary}\n", flush=True)
    print(f"{written} of {len(attempts)} got a summary" + f"; {through} hostile posts got through" * args.hostile)


if __name__ == "__main__":
    main()
