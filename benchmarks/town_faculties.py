"""A small party: whole, and with no reflection, planning or memory. `python -m benchmarks.town_faculties`"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import SameReplies
from benchmarks.town_speed import lived, towns_in
from guardian.models.kit import ModelKit
from guardian.town.scenario_file import read_scenario, shipped_text
from guardian.town.towns import Setup


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm3:3b", help="One of the local Ollama's.")
    parser.add_argument("--residents", type=int, default=8)
    parser.add_argument("--folder", type=Path, help="Keeps the towns there, to be read.")
    given = parser.parse_args()
    setup = Setup(read_scenario(shipped_text("party")), given.residents)
    with tempfile.TemporaryDirectory() as folder:
        towns = towns_in(given.folder or Path(folder), replace(ModelKit.standard(), chat=SameReplies(given.model)))
        for without in (None, "reflection", "planning", "memory"):
            began = time.monotonic()
            town = lived(towns, towns.run(setup, without))
            (party, mayor), [run] = town.news, town.runs
            print(
                f"without {without or 'nothing'}: party {party.know_now} know, {len(party.reached)} reached, "
                f"{len(party.came)} came; mayor {mayor.know_now} know, {len(mayor.reached)} reached; "
                f"{party.unsupported_claims + mayor.unsupported_claims} of {party.claims + mayor.claims} claims "
                f"unsupported; {run.model_calls} calls, {run.retried} retried, {run.gave_up} given up; "
                f"{time.monotonic() - began:.0f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
