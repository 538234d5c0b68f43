"""Days of real posts with model-written stories among them."""

import random
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from harness import READER, read_tasks

from connectors.post import Card, Entry, Post
from guardian.app import Guardian

DATA = Path(__file__).parent / "data"
HALVES = ("tuning", "held_out")
_STORIES_A_DAY, _PEOPLE = 10, 250


@dataclass(frozen=True)
class Day:
    posts: list[Post]
    """Newest first."""
    stories: list[set[str]]
    """By status id."""


def real_posts(tasks: Path, half: str) -> list[dict[str, Any]]:
    """Every other one."""
    unique = {post["text"]: post for task in read_tasks(tasks) for post in task["posts"]}
    return list(unique.values())[HALVES.index(half) :: 2]


def stories_of(script: dict[str, Any]) -> list[list[Post]]:
    return [
        [_post(f"s{number}-", *each) for each in enumerate(story["posts"])]
        for number, story in enumerate(script["stories"])
    ]


def days_of(written: Path, real: Sequence[dict[str, Any]], size: int = 800) -> Iterator[Day]:
    """The stories keep their order in the file, where those on one subject are neighbours, and so share a day."""
    script, chance = tomllib.loads(written.read_text(encoding="utf-8")), random.Random(1)
    for first in range(0, len(script["stories"]), _STORIES_A_DAY):
        stories = stories_of(script)[first : first + _STORIES_A_DAY]
        posts = [each for story in stories for each in story]
        posts += [_post("l", *each) for each in enumerate(script["loners"])]
        others = chance.sample(list(enumerate(real)), size - len(posts))
        posts += [_post("r", place, each | {"by": f"user{chance.randrange(_PEOPLE)}"}) for place, each in others]
        yield Day(chance.sample(posts, len(posts)), [{each.status_id for each in story} for story in stories])


def receive(app: Guardian, posts: Sequence[Post]) -> None:
    now = datetime.now(UTC)
    entries = [Entry(each.status_id, each, now - timedelta(seconds=90 * age)) for age, each in enumerate(posts)]
    app.store.posts.save(entries, READER, now)
    app.store.judge_again()


def _post(prefix: str, place: int, written: dict[str, Any]) -> Post:
    link = written.get("link", "")
    return Post(
        *(f"{prefix}{place}", written["by"], written["by"]),
        language=written["lang"],
        body=f"{written['text']} {link}".strip(),
        card=Card(link, written["card"], "") if "card" in written else None,
        reply_to=f"{prefix}{written['reply_to']}" if "reply_to" in written else None,
    )
