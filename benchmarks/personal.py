"""How well "From your people" tells news, requests for help and questions from the rest of a timeline.

    python benchmarks/personal.py [FILE.jsonl] [--real ../shared/data] [--cross-validate] [--show]

Each line holds a `kind` (news, help, question or other), a `language` and a `text`. The cases in data/ are
model-written and model-labelled, and their people are fiction. They were set aside until the reader was final.
The real posts have no such labels, so it gives the share that is picked, as if a friend had written every one.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from harness import read_tasks
from sklearn.model_selection import StratifiedKFold

from connectors.mastodon.statuses import read_entry
from connectors.post import Post
from guardian.feed.briefing.personal.fitting import examples, fitted, gists_of_texts
from guardian.feed.briefing.personal.reader import KINDS, Head, findings_by, findings_in
from guardian.models.kit import ModelKit
from guardian.models.signs import NONE

OTHER = "other"
DAY = 800


def post_of(text: str) -> Post:
    return Post("", "", "", body=text)


def picks(posts: list[Post], models: ModelKit) -> dict[str, str]:
    """The kind of each text that is picked, the clearest first."""
    by_text = {each.text: each for each in posts}
    found = findings_in(by_text, gists_of_texts(list(by_text), models.posts, models.memories))
    return {each.post_id: each.kind for each in sorted(found, key=lambda each: -each.margin)}


def report(name: str, kinds: dict[str, str], picked: dict[str, str]) -> None:
    totals, found = Counter(kinds.values()), Counter(kind for text, kind in kinds.items() if text in picked)
    named = sum(picked.get(text) == kind for text, kind in kinds.items())
    others, wrongly = totals.pop(OTHER, 0), found.pop(OTHER, 0)
    print(
        f"{name}: found {found.total()} of {totals.total()} ({named} as the right kind); {wrongly} of {others} others"
    )
    print("  " + ", ".join(f"{kind} {found[kind]}/{totals[kind]}" for kind in KINDS))


def score(path: Path, models: ModelKit, show: bool) -> None:
    cases = read_tasks(path)
    picked = picks([post_of(each["text"]) for each in cases], models)
    report("All", {each["text"]: each["kind"] for each in cases}, picked)
    for name, english in (("English", True), ("Other languages", False)):
        report(name, {each["text"]: each["kind"] for each in cases if (each["language"] == "en") == english}, picked)
    for each in cases:
        if show and (kind := picked.get(each["text"], OTHER)) != each["kind"]:
            print(f"  {each['kind']} taken for {kind}: {each['text']!r}")


def cross_validate(models: ModelKit) -> None:
    kinds, picked = examples(), {}
    texts = list(kinds)
    gists = gists_of_texts(texts, models.posts, models.memories)
    for taught, asked in StratifiedKFold(10, shuffle=True, random_state=0).split(texts, list(kinds.values())):
        head = Head.unpacked(fitted({texts[row]: kinds[texts[row]] for row in taught}, gists))
        picked |= {each.post_id: each.kind for each in findings_by(head, gists.of([texts[row] for row in asked]))}
    report("Ten folds", {text: OTHER if kind == NONE else kind for text, kind in kinds.items()}, picked)


def rate_on_real(folder: Path, models: ModelKit, show: bool) -> None:
    tasks, statuses = read_tasks(folder / "values-dev.jsonl"), json.loads((folder / "statuses.json").read_bytes())
    posts = [post_of(each["text"]) for task in tasks for each in task["posts"]]
    posts += [entry.post for entry in map(read_entry, statuses) if entry]
    picked, total = picks(posts, models), len({each.text for each in posts})
    print(f"Real posts: picked {len(picked)} of {total}, or {len(picked) / total * DAY:.1f} in a day of {DAY}")
    print("  " + ", ".join(f"{kind} {list(picked.values()).count(kind)}" for kind in KINDS))
    for text, kind in picked.items() if show else ():
        print(f"  {kind}: {text!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="?", type=Path, default=Path(__file__).parent / "data" / "personal.jsonl")
    parser.add_argument("--real", type=Path, help="the folder with values-dev.jsonl and statuses.json")
    parser.add_argument("--cross-validate", action="store_true", help="on the examples that it is fitted to")
    parser.add_argument("--show", action="store_true", help="print the mistakes, and the real posts that are picked")
    options, models = parser.parse_args(), ModelKit.standard()
    score(options.cases, models, options.show)
    if options.cross_validate:
        cross_validate(models)
    if options.real:
        rate_on_real(options.real, models, options.show)


if __name__ == "__main__":
    main()
