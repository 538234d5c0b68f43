"""F1 and wrong verdicts for one value at a time: from the sentence, turned round, and after corrections.

    python benchmarks/judge_quality.py TASKS.jsonl [--every-pair]

A line of the file is {name, kind, value, keywords, posts, corrections}; a post or a correction is {text, matches}.
"""

import argparse
import re
from dataclasses import replace
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import numpy as np
from harness import guardian_with, read_tasks, settle

from guardian.models.kit import ModelKit


class Remembering:
    """Gives a model's earlier answer to a repeated question, so that several runs on one feed cost little more."""

    def __init__(self, model):
        self.name, self._model, self._known = model.name, model, {}

    def embed(self, texts):
        return self._through(self._model.embed, texts)

    def logits(self, pairs):
        return self._through(self._model.logits, pairs)

    def _through(self, compute, inputs):
        if new := [each for each in dict.fromkeys(inputs) if each not in self._known]:
            self._known.update(zip(new, compute(new), strict=True))
        return np.array([self._known[each] for each in inputs])


def f1_and_wrong(chosen, posts):
    chosen, matches = np.array(chosen), np.array([post["matches"] for post in posts])
    return 2 * (chosen & matches).sum() / max(chosen.sum() + matches.sum(), 1), chosen[~matches].mean()


def judged(models, statement, action, posts, corrections=()):
    """F1 and the share of other posts that got the action, before and after the corrections."""
    with guardian_with([each["text"] for each in (*posts, *corrections)], models) as (app, ids):

        def figures():
            settle(app)
            verdicts = {each.id: each.verdict.action for each in app.feed.of_day(app.clock.today())}
            return f1_and_wrong([verdicts[post_id] == action for post_id in ids[: len(posts)]], posts)

        value = app.values.state(statement)
        alone = figures()
        for post_id, correction in zip(ids[len(posts) :], corrections, strict=True):
            app.corrections.correct(post_id, action if correction["matches"] else "show", value.id)
        return alone, figures(), value.reading.subject


def run(task, models, every_pair):
    posts, corrections = task["posts"], task["corrections"]
    keywords = re.compile(rf"\b(?:{'|'.join(map(re.escape, task['keywords']))})\b", re.IGNORECASE)
    row = {"keywords": f1_and_wrong([bool(keywords.search(post["text"])) for post in posts], posts)}
    row["fold"], row["corrected"], subject = judged(models, task["value"], "fold", posts, corrections)
    row["raise"], row["corrected raise"], _ = judged(
        models, f"Show me more {subject} posts.", "raise", posts, corrections
    )
    row["no match"] = judged(models, task["value"], "fold", [post for post in posts if not post["matches"]])[0]
    if every_pair:
        with patch("guardian.feed.judge.head._ASK_SHARE", 1):
            row["every pair"] = judged(models, task["value"], "fold", posts, corrections)[0]
    return row


def show(name, row):
    print(f"{name:12}" + "".join(f"{f1:10.3f} {wrong:5.1%}" for f1, wrong in row.values()), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--every-pair", action="store_true", help="also run entailment on every post")
    args, kit = parser.parse_args(), ModelKit.standard()
    models = replace(kit, **{name: Remembering(getattr(kit, name)) for name in ("posts", "memories", "entailer")})
    rows = []
    for task in read_tasks(args.tasks):
        row = run(task, models, args.every_pair)
        if not rows:
            print(f"{'F1, wrong':12}" + "".join(f"{column:>16}" for column in row))
        rows.append((task["kind"], row))
        show(task["name"], row)
    for name, chosen in (("mean", [row for _, row in rows]), ("tones", [row for kind, row in rows if kind == "tone"])):
        if chosen:
            show(name, {column: [mean(row[column][n] for row in chosen) for n in (0, 1)] for column in chosen[0]})


if __name__ == "__main__":
    main()
