"""All of a town's time but the language model's, at 25 and at 250 residents: `python -m benchmarks.town_speed`."""

import argparse
import tempfile
import time
from pathlib import Path

from guardian.clock import Clock
from guardian.models.kit import ModelKit
from guardian.settings import Settings
from guardian.town.host import Host
from guardian.town.scenario_file import read_scenario, shipped_text
from guardian.town.towns import Setup, Towns
from guardian.town.view import town_of
from tests.support.fakes import WordEmbedder, WordEntailer, WordReranker
from tests.support.towns import Actor


def processor_seconds(residents: int) -> float:
    """The small models are stand-ins too: their time goes by the number of texts, and would hide the rest."""
    kit = ModelKit(WordEmbedder("a"), WordEmbedder("b"), WordEntailer(), chat=Actor(), reranker=WordReranker())
    settings = Settings(timezone="UTC")
    with tempfile.TemporaryDirectory() as folder:
        towns = Towns(Host(Path(folder), settings, kit, Clock(settings.timezone), list, lambda: False, lambda _: None))
        began = time.process_time()
        town = towns.run(Setup(read_scenario(shipped_text("party")), residents))
        while towns.state_of(town) == "running":
            time.sleep(0.5)
        took, found = time.process_time() - began, town_of(town, towns)
    assert found.state == "done", found.progress.problem
    print(f"{residents} residents: {took:.1f} s, {found.model_calls} calls, {found.news[0].know_now} know of the party")
    return took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[25, 250])
    processor_seconds(2)  # Libraries load here.
    first, *others = map(processor_seconds, parser.parse_args().sizes)
    for took in others:
        print(f"{took / first:.1f} times the first")


if __name__ == "__main__":
    main()
