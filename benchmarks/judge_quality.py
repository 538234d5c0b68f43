"""F1 and wrong verdicts for one value at a time: from the sentence, turned round, and after corrections.

    python benchmarks/judge_quality.py TASKS.jsonl [--mistakes] [--every-pair] [--only TASK...]

A line of the file is {name, kind, value, keywords, posts, corrections}; a post or a correction is {text, matches}.

With --mistakes, the corrections are of the judge's own mistakes, drawn by lot, until 8, 16 and 64 are made or none is
left. "rest" is then measured on the posts that were not corrected. That flatters any judge, since each correction takes
a mistake out of the count. "unseen" is measured on posts that are never corrected: each third of the feed in its turn.
"""

import argparse
import random
import re
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import numpy as np
from harness import guardian_with, read_tasks, settle

from guardian.models.kit import ModelKit

MISTAKES, AT_A_TIME, THIRDS = (8, 16, 64), 4, 3


class Remembering:
    """Gives a model's earlier answer to a repeated question, so that several runs on one feed cost little more."""

    def __init__(self, model):
        self._model, self._known = model, {}

    def __getattr__(self, name):
        return getattr(self._model, name)

    def embed(self, texts):
        return np.array(self._through(self._model.embed, texts))

    def logits(self, pairs):
        return np.array(self._through(self._model.logits, pairs))

    def _through(self, compute, inputs):
        if new := [each for each in dict.fromkeys(inputs) if each not in self._known]:
            self._known.update(zip(new, compute(new), strict=True))
        return [self._known[each] for each in inputs]


class Feed:
    """Labelled posts under one sentence."""

    def __init__(self, app, ids, posts, statement, action):
        self._app, self._ids, self._action = app, ids, action
        self.matches = np.array([post["matches"] for post in posts])
        self.value = app.values.state(statement)

    def chosen(self):
        settle(self._app)
        verdicts = {each.id: each.verdict.action for each in self._app.feed.of_day(self._app.clock.today())}
        return np.array([verdicts[post_id] == self._action for post_id in self._ids])

    def correct(self, indexes):
        for index in indexes:
            action = self._action if self.matches[index] else "show"
            self._app.corrections.correct(self._ids[index], action, self.value.id)


@contextmanager
def feed_of(models, posts, statement, action="fold"):
    with guardian_with([post["text"] for post in posts], models) as (app, ids):
        yield Feed(app, ids, posts, statement, action)


def f1_and_wrong(chosen, matches):
    """F1, and the share of the other posts that were chosen."""
    return 2 * (chosen & matches).sum() / max(chosen.sum() + matches.sum(), 1), chosen[~matches].mean()


def judged(models, statement, action, posts, corrections=()):
    """Before and after the corrections."""
    with feed_of(models, [*posts, *corrections], statement, action) as feed:
        scored = slice(len(posts))
        alone = f1_and_wrong(feed.chosen()[scored], feed.matches[scored])
        feed.correct(range(len(posts), len(feed.matches)))
        return alone, f1_and_wrong(feed.chosen()[scored], feed.matches[scored]), feed.value.reading.subject


def with_given_corrections(task, models, every_pair):
    posts, corrections = task["posts"], task["corrections"]
    keywords = re.compile(rf"\b(?:{'|'.join(map(re.escape, task['keywords']))})\b", re.IGNORECASE)
    found = np.array([bool(keywords.search(post["text"])) for post in posts])
    row = {"keywords": f1_and_wrong(found, np.array([post["matches"] for post in posts]))}
    row["fold"], row["corrected"], subject = judged(models, task["value"], "fold", posts, corrections)
    row["raise"], row["corrected raise"], _ = judged(
        models, f"Show me more {subject} posts.", "raise", posts, corrections
    )
    row["no match"] = judged(models, task["value"], "fold", [post for post in posts if not post["matches"]])[0]
    if every_pair:
        with patch("guardian.feed.judge.head._ASK_SHARE", 1):
            row["every pair"] = judged(models, task["value"], "fold", posts, corrections)[0]
    return row


def after_mistakes(models, posts, statement, may_correct):
    """For no corrections and for each count in MISTAKES: which posts are folded, and which were corrected."""
    chance, corrected = random.Random(0), np.zeros(len(posts), dtype=bool)
    with feed_of(models, posts, statement) as feed:
        chosen = feed.chosen()
        for count in (0, *MISTAKES):
            while wrong := np.flatnonzero((chosen != feed.matches) & may_correct & ~corrected).tolist():
                if not (room := min(AT_A_TIME, len(wrong), count - corrected.sum())):
                    break
                feed.correct(drawn := chance.sample(wrong, room))
                corrected[drawn], chosen = True, feed.chosen()
            yield count, chosen, corrected.copy()


def with_own_mistakes(task, models):
    posts = [*task["posts"], *task["corrections"]]
    matches, third = np.array([post["matches"] for post in posts]), np.arange(len(posts)) % THIRDS
    row = {
        f"rest, {count}": f1_and_wrong(chosen[~corrected], matches[~corrected])
        for count, chosen, corrected in after_mistakes(models, posts, task["value"], np.ones_like(matches))
    }
    unseen = {count: np.zeros_like(matches) for count in MISTAKES}
    for held_back in range(THIRDS):
        for count, chosen, _ in after_mistakes(models, posts, task["value"], third != held_back):
            if count:
                unseen[count] |= chosen & (third == held_back)
    return row | {f"unseen, {count}": f1_and_wrong(chosen, matches) for count, chosen in unseen.items()}


def show(name, row):
    print(f"{name:12}" + "".join(f"{f1:10.3f} {wrong:5.1%}" for f1, wrong in row.values()), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--mistakes", action="store_true", help="correct the judge's own mistakes")
    parser.add_argument("--every-pair", action="store_true", help="also run entailment on every post")
    parser.add_argument("--only", nargs="+", metavar="TASK")
    args, kit = parser.parse_args(), ModelKit.standard()
    models = replace(kit, **{name: Remembering(getattr(kit, name)) for name in ("posts", "memories", "entailer")})
    rows = []
    for task in read_tasks(args.tasks):
        if args.only and task["name"] not in args.only:
            continue
        row = (
            with_own_mistakes(task, models) if args.mistakes else with_given_corrections(task, models, args.every_pair)
        )
        if not rows:
            print(f"{'F1, wrong':12}" + "".join(f"{column:>16}" for column in row))
        rows.append((task["kind"], row))
        show(task["name"], row)
    for name, chosen in (("mean", [row for _, row in rows]), ("tones", [row for kind, row in rows if kind == "tone"])):
        if chosen:
            show(name, {column: [mean(row[column][n] for row in chosen) for n in (0, 1)] for column in chosen[0]})


if __name__ == "__main__":
    main()
