"""Takes a study through its runs: it saves as it goes, tells the time left, and gives way to the user."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from guardian.town.chronicle import Chronicle
from guardian.town.folder import TownFolder
from guardian.town.host import Host
from guardian.town.narrator import Manners, Narrator
from guardian.town.rule import Rule
from guardian.town.simulation import Simulation, lengthen
from guardian.town.world import World
from guardian.worker import describe_failure

_ENOUGH_TO_GO_BY = 0.02
_SAVING_EVERY = 20
"""Times as long as the last save took, so that a large town does not spend its time saving."""


class _PausedError(Exception):
    pass


class Runner(Manners):
    def __init__(self, folder: TownFolder, host: Host, scratch: Path) -> None:
        self._folder, self._host, self._scratch = folder, host, scratch
        self._study, self._progress = folder.study(), folder.progress()
        self._model = host.model(folder.log)
        self._counted_to = time.monotonic()

    def run(self) -> None:
        progress, chronicles = self._progress, self._folder.chronicles()
        progress.problem = None
        try:
            with suppress(_PausedError):
                self._model.prepare()
                progress.model = self._model.identity()
                for number, chronicle in enumerate(chronicles):
                    self._live(chronicle, number, len(chronicles))
                progress.share, progress.doing, progress.seconds_left = 1, "", None
        except Exception as error:
            progress.problem = describe_failure(error)
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)
            self._save_progress()

    def wait(self) -> None:
        self._save_progress()
        while self.must_break_off():
            if self._folder.pause_asked.exists():
                raise _PausedError
            time.sleep(0.1)
            self._counted_to = time.monotonic()

    def must_break_off(self) -> bool:
        return self._folder.pause_asked.exists() or self._host.is_user_waiting()

    def _live(self, chronicle: Chronicle, number: int, runs: int) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch.mkdir(mode=0o700)
        folder, host, trial = self._folder, self._host, self._study.trial
        lengthen(chronicle, self._study.scenario, interviews=not trial)
        world = World(chronicle, Narrator(self._model, folder.log, self), host.models, self._scratch)
        rule = Rule((trial.rule or host.values_in_force()) if trial else [], host.settings.feed, world)
        simulation = Simulation(world, rule, folder.whispers, interviews=not trial)
        next_save = 0.0
        for share, label in simulation.steps():
            self._note((number + share) / runs, f"Run {number + 1} of {runs}, {label}" if runs > 1 else label)
            if (began := time.monotonic()) >= next_save or self.must_break_off():
                folder.save_chronicle(number, chronicle)
                next_save = began + (time.monotonic() - began) * _SAVING_EVERY
                self.wait()
        folder.save_chronicle(number, chronicle)

    def _note(self, share: float, doing: str) -> None:
        progress = self._progress
        progress.share, progress.doing = share, doing
        progress.seconds_left = round(progress.seconds * (1 - share) / share) if share > _ENOUGH_TO_GO_BY else None

    def _save_progress(self) -> None:
        now = time.monotonic()
        self._progress.seconds, self._counted_to = self._progress.seconds + now - self._counted_to, now
        self._folder.save_progress(self._progress)
