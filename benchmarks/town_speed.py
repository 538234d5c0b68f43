"""All of a town's time but the language model's, at 25 and at 250 residents: `python -m benchmarks.town_speed`."""

import argparse
import tempfile
import time
from pathlib import Path

from guardian.clock import Clock
from guardian.models.kit import ModelKit
from guardian.settings import Settings
from guardian.town.folder import TownFolder
from guardian.town.host import Host
from guardian.town.scenario_file import read_scenario, shipped_text
from guardian.town.towns import Setup, Towns
from guardian.town.view import Town, town_of
from tests.support.fakes import WordEmbedder, WordEntailer, WordReranker
from tests.support.towns import Actor


def towns_in(folder: Path, models: ModelKit) -> Towns:
    settings = Settings(timezone="UTC")
    return Towns(Host(folder, settings, models, Clock(settings.timezone), list, lambda: False, lambda _: None))


def lived(towns: Towns, town: TownFolder) -> Town:
    while towns.state_of(town) == "running":
        time.sleep(0.5)
    found = town_of(town, towns)
    assert found.state == "done", found.progress.problem
    return found


def processor_seconds(residents: int) -> float:
    """The small models are stand-ins too: their time goes by the number of texts, and would hide the rest."""
    kit = ModelKit(WordEmbedder("a"), WordEmbedder("b"), WordEntailer(), chat=Actor(), reranker=WordReranker())
    with tempfile.TemporaryDirectory() as folder:
        towns, began = towns_in(Path(folder), kit), time.process_time()
        found = lived(towns, towns.run(Setup(read_scenario(shipped_text("party")), residents)))
        took = time.process_time() - began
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
