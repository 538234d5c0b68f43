"""The user's towns: starting, pausing and removing them. One runs at a time, in whichever process began it."""

import shutil
import threading
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal

from filelock import BaseFileLock, FileLock, Timeout

from connectors.errors import InputError, NotFoundError, NotReadyError, UnavailableError
from guardian.home import disk_explained, read_text, write_private
from guardian.town.chronicle import Chronicle, Faculty
from guardian.town.folder import TownFolder
from guardian.town.host import Host
from guardian.town.recording import RECORDING, unpack_into
from guardian.town.rule import read_rule
from guardian.town.runner import Runner
from guardian.town.scenario import MAX_DAYS, Scenario
from guardian.town.study import Progress, Rehearsal, Study
from policies.lettering import plain

TownState = Literal["running", "paused", "failed", "done"]
_PATIENCE_SECONDS = 5


@dataclass(frozen=True)
class Setup:
    scenario: Scenario
    residents: int | None = None
    days: int | None = None
    seed: int = 1

    def sized(self) -> Scenario:
        scenario = self.scenario.with_residents(self.residents) if self.residents else self.scenario
        return scenario.model_copy(update={"days": self.days or scenario.days})


class Towns:
    def __init__(self, host: Host) -> None:
        self.host, self._root = host, host.folder
        with disk_explained(self._root):
            self._root.mkdir(mode=0o700, exist_ok=True)
        self._marker, self._scratch = self._root / "running", self._root / "scratch"

    def all(self) -> list[TownFolder]:
        """The newest first, and the recording last."""
        own = (TownFolder(self._root / str(number)) for number in sorted(self._numbers(), reverse=True))
        return [*(each for each in own if each.exists), self.get(RECORDING)]

    def get(self, town_id: str) -> TownFolder:
        if town_id != RECORDING and town_id not in map(str, self._numbers()):
            raise NotFoundError(cause="No town has that id.", fix="See the ids with `guardian town list`.")
        folder = TownFolder(self._root / town_id)
        if town_id == RECORDING and not folder.exists:
            with FileLock(self._root / "unpacking.lock"):
                if not folder.exists:
                    shutil.rmtree(folder.path, ignore_errors=True)
                    folder.path.mkdir(mode=0o700)
                    unpack_into(folder)
        return folder

    def chronicle(self, folder: TownFolder, run: int) -> Chronicle:
        chronicles = folder.chronicles()
        if run >= len(chronicles):
            raise NotFoundError(cause=f"This town has no run {run}.", fix=f"Give one from 0 to {len(chronicles) - 1}.")
        return chronicles[run]

    def state_of(self, folder: TownFolder) -> TownState:
        if self._running() == folder.id:
            return "running"
        progress = folder.progress()
        return "done" if progress.share == 1 else "failed" if progress.problem else "paused"

    def run(self, setup: Setup, without: Faculty | None = None) -> TownFolder:
        return self._begin(Study(scenario=setup.sized(), seeds=[setup.seed], without=without))

    def rehearse(self, setup: Setup, seeds: int, rule: str | None, my_values: bool, users: Sequence[str]) -> TownFolder:
        """With no `users`, everyone has the rule."""
        scenario, statement = setup.sized(), rule or setup.scenario.rule
        names = {plain(each.name): each.name for each in scenario.resident}
        if unknown := [each for each in users if plain(each.strip()) not in names]:
            raise InputError(
                cause=f"No resident is named “{unknown[0]}”.", fix="Check the name, and how many live there."
            )
        if (rule and my_values) or not (statement or my_values):
            raise InputError(cause="A rehearsal needs one rule.", fix="Give either a rule or your own values.")
        if my_values and not self.host.values_in_force():
            raise NotReadyError(cause="None of your values acts on the feed now.", fix="State one, or give a rule.")
        self._check_model()
        trial = Rehearsal(
            rule=read_rule(statement, scenario, self.host) if statement and not my_values else None,
            users=[names[plain(each.strip())] for each in users] or list(names.values()),
        )
        return self._begin(Study(scenario=scenario, seeds=list(range(setup.seed, setup.seed + seeds)), trial=trial))

    def resume(self, folder: TownFolder) -> None:
        """A town that is done lives another day."""
        self._check_model()
        if self.state_of(folder) == "running":
            return
        with self._turn() as turn:
            study, progress = folder.study(), folder.progress()
            if progress.share == 1:
                if (days := study.scenario.days) == MAX_DAYS:
                    raise InputError(cause=f"A town lives {MAX_DAYS} days at most.", fix="Start another.")
                folder.save_progress(progress.model_copy(update={"share": days / (days + 1), "is_recorded": False}))
                study.scenario = study.scenario.model_copy(update={"days": days + 1})
                folder.save_study(study)
            self._launch(folder, turn)

    def pause(self, folder: TownFolder) -> None:
        """It stops at the model's next sentence."""
        folder.pause_asked.touch()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self._running() == folder.id and time.monotonic() < deadline:
            time.sleep(0.05)

    def remove(self, folder: TownFolder) -> None:
        """The recording comes back as it was shipped."""
        if self._running() == folder.id:
            raise NotReadyError(cause="This town is running.", fix="Pause it first.")
        shutil.rmtree(folder.path)

    def _begin(self, study: Study) -> TownFolder:
        """The same study, left unfinished, goes on."""
        self._check_model()
        for folder in (TownFolder(self._root / str(number)) for number in self._numbers()):
            if folder.is_unfinished(study):
                self.resume(folder)
                return folder
        with self._turn() as turn:
            folder = TownFolder(self._root / str(max(self._numbers(), default=0) + 1))
            folder.create(study, Progress(begun_at=self.host.clock.now()))
            self._launch(folder, turn)
        return folder

    def _check_model(self) -> None:
        if not self.host.has_model:
            raise UnavailableError(
                cause="A town needs a language model, and Guardian has none.",
                fix="Choose one in Settings, or watch the recorded run on the Town page or with `guardian town show`.",
            )

    def _launch(self, folder: TownFolder, turn: BaseFileLock) -> None:
        def run() -> None:
            try:
                runner.run()
            finally:
                turn.release()

        runner = Runner(folder, self.host, self._scratch)
        folder.pause_asked.unlink(missing_ok=True)
        write_private(self._marker, folder.id)
        turn.acquire()  # Once more, for the thread.
        threading.Thread(target=run, name="guardian-town", daemon=True).start()

    def _turn(self) -> AbstractContextManager[BaseFileLock]:
        try:
            return self._lock().acquire(timeout=1)
        except Timeout:
            raise NotReadyError(cause=f"Town {self._running()} is running.", fix="Pause it, or wait for it.") from None

    def _running(self) -> str | None:
        try:
            with self._lock().acquire(timeout=0.02, poll_interval=0.005):
                self._marker.unlink(missing_ok=True)
                shutil.rmtree(self._scratch, ignore_errors=True)  # A kill may have left the user's values there.
                return None
        except Timeout:
            return read_text(self._marker) if self._marker.exists() else None

    def _lock(self) -> FileLock:
        return FileLock(self._root / "running.lock", thread_local=False)

    def _numbers(self) -> list[int]:
        return [int(each.name) for each in self._root.glob("[1-9]*") if each.name.isdecimal()]
