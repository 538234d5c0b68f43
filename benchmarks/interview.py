"""Lives a fortnight with the real models, then interviews the agent, and again with each of its parts taken away.

python benchmarks/interview.py --model smollm3:3b [--keep FOLDER]
"""

import argparse
import re
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from statistics import mean
from typing import Any

from harness import SameReplies, SimulatedTime, open_guardian, reply_to, settle

from guardian.app import Guardian
from guardian.models.kit import ModelKit

_DOES_NOT_KNOW = re.compile(r"don't (?:know|remember)")
Script = dict[str, Any]


def live(app: Guardian, script: Script, now: SimulatedTime) -> None:
    """Through chat, with a reflection each evening. No digest or intentions are written: no reply recalls them."""
    now.moment = datetime.combine(script["starts"], time(7), UTC)
    draft = app.acquaintance.draft(script["onboarding"])
    app.acquaintance.confirm([each.statement for each in draft.values] + script["values"]["also"], draft.biography)
    for number, day in enumerate(script["days"]):
        midnight = datetime.combine(script["starts"] + timedelta(days=number), time(), UTC)
        for line in day["said"]:
            now.moment = datetime.combine(midnight, time.fromisoformat(line[:5]), UTC)
            settle(app)
            print(f"{line}\n      {reply_to(app, line[6:])}", file=sys.stderr)
        now.moment = max(now.moment, midnight + timedelta(hours=22))
        settle(app)
        print(f"Day {number + 1}:", *(each.text for each in app.reflector.reflect(by_schedule=True)), file=sys.stderr)
    settle(app)


def without_reflection(app: Guardian) -> None:
    app.memory.forget([each.id for each in app.store.memories.latest_of(["reflection"], 10_000)])


def without_planning(app: Guardian) -> None:
    app.store.db.rows("DELETE FROM days WHERE kind = 'plan'")
    app.store.db.rows("DELETE FROM commitments")


def without_memory(app: Guardian) -> None:
    app.memory.forget(list(app.store.memories.all_ids()))


AGENTS: dict[str, Callable[[Guardian], None]] = {
    "full": lambda app: None,
    "no reflection": without_reflection,
    "no planning": without_planning,
    "no memory": without_memory,
}


def ask(app: Guardian, question: str) -> str:
    """The reply without its asides. The exchange is then forgotten, so that no question helps another."""
    before = app.store.memories.last_id()
    reply = reply_to(app, question).partition("\n\n")[0]
    app.store.memories.delete(each for each in app.store.memories.all_ids() if int(each) > before)
    return reply


def is_right(reply: str, case: Script) -> bool:
    def holds(key: str) -> bool:
        return any(word.lower() in reply.lower() for word in case.get(key, ()))

    return holds("any") and not holds("none") and (case.get("may_not_know") or not _DOES_NOT_KNOW.search(reply))


def results(app: Guardian, script: Script, never_said: bool) -> Iterator[tuple[str, bool]]:
    """The kind of each question, and whether the reply was right."""
    kinds = script["interview"] | ({"never said": script["never_said"]["questions"]} if never_said else {})
    for kind, cases in kinds.items():
        for case in cases:
            question = case if kind == "never said" else case["ask"]
            reply = ask(app, question)
            right = bool(_DOES_NOT_KNOW.search(reply)) if kind == "never said" else is_right(reply, case)
            print(f"{'ok   ' if right else 'WRONG'} {question}\n      {reply}", file=sys.stderr)
            yield kind, right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("script", nargs="?", type=Path, default=Path(__file__).parent / "data" / "fortnight.toml")
    parser.add_argument("--model", required=True, help="an Ollama model")
    parser.add_argument("--keep", type=Path, help="a folder for the fortnight, which is not lived again if it is there")
    parser.add_argument("--only", nargs="+", choices=AGENTS, default=list(AGENTS))
    args = parser.parse_args()
    script, now = tomllib.loads(args.script.read_text(encoding="utf-8")), SimulatedTime()
    models = replace(ModelKit.standard(), chat=SameReplies(args.model))

    with tempfile.TemporaryDirectory() as scratch:
        lived = args.keep or Path(scratch, "lived")
        if not lived.exists():
            live(open_guardian(lived, models, args.model, now), script, now)
        now.moment = script["asked_at"].replace(tzinfo=UTC) + timedelta(minutes=5)
        for name in args.only:
            app = open_guardian(shutil.copytree(lived, Path(scratch, name)), models, args.model, now)
            AGENTS[name](app)
            scored = list(results(app, script, never_said=name == "full"))
            asked = [right for kind, right in scored if kind != "never said"]
            print(f"{name}: {mean(asked):.0%} of {len(asked)}")
            for kind in dict.fromkeys(kind for kind, _ in scored):
                rights = [right for each, right in scored if each == kind]
                print(f"  {kind:15} {sum(rights)} of {len(rights)}", flush=True)


if __name__ == "__main__":
    main()
