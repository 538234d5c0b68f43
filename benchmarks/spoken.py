"""How many requests, spoken by a synthetic voice, have the outcome of their typed twins.

Each is sent to its own copy of one demo, with a dentist's appointment and no language model. What it asks for is
confirmed. The outcome is the values, commitments and facts afterwards, with the posts shown, and the reply's words if
nothing changed. Case, punctuation and the user's own sentence are left out. The voices differ a little from run to run.
"""

import argparse
import json
import re
import shutil
import tempfile
import time
import tomllib
from datetime import UTC, datetime
from itertools import cycle
from pathlib import Path

from harness import SimulatedTime, reply_to, settle

from connectors.errors import GuardianError
from guardian.app import Guardian
from guardian.clock import Clock
from guardian.home import Home
from guardian.models.kit import ModelKit
from guardian.models.voice import Synthesiser
from guardian.settings import Settings
from guardian.speech.sounds import PAUSE, WAV_HEADER

SPEAKERS = (
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "en/en_US/john/medium/en_US-john-medium",
    "en/en_GB/cori/high/en_GB-cori-high",
)
_REQUESTS = tomllib.loads((Path(__file__).parent / "data" / "spoken.toml").read_text("utf-8"))


def _open(folder: Path, models: ModelKit) -> Guardian:
    settings, now = Settings(timezone="UTC", model={"backend": "none"}), SimulatedTime()
    now.moment = datetime(2026, 3, 2, 9, tzinfo=UTC)
    return Guardian(Home(folder, demo=True), settings, models, Clock(settings.timezone, now))


def _plain(thing: object) -> str:
    return " ".join(re.findall(r"\w+", str(thing).casefold()))


def _state(app: Guardian) -> set[str]:
    values = [each.reading for each in app.values.all()]
    commitments = [(each.title, each.timing, each.is_reminder, each.cancelled) for each in app.commitments.all()]
    facts = [(each.attribute, each.value, each.about) for each in app.facts.standing()]
    return set(map(_plain, [*values, *commitments, *facts]))


def _outcome(message: str, start: Path, models: ModelKit) -> tuple[object, str]:
    """With the reply."""
    with tempfile.TemporaryDirectory() as folder:
        app = _open(Path(shutil.copytree(start, folder, dirs_exist_ok=True)), models)
        before = _state(app)
        try:
            reply = list(app.talk(message))[-1]
        except GuardianError as error:
            return None, str(error)
        action = app.transcript.extras(reply.attached).action
        if action and action.state == "proposed":
            app.actions.confirm(action.id)
        return (_state(app) ^ before or _plain(reply.reply.text), reply.attached.post_ids), reply.reply.text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("requests", choices=_REQUESTS)
    requests = _REQUESTS[parser.parse_args().requests]
    models = ModelKit.standard()
    voices = [Synthesiser(models.downloads, each) for each in SPEAKERS]
    same = understood = seconds = 0
    with tempfile.TemporaryDirectory() as folder:
        app = _open(start := Path(folder), models)
        app.syncer.sync()
        reply_to(app, "I have the dentist tomorrow at 3pm")
        settle(app)
        for request, voice in zip(requests, cycle(voices)):
            recording = WAV_HEADER + PAUSE + voice.sound_of(request) + PAUSE
            began = time.process_time()
            heard = app.speech.transcribe(recording)
            seconds += time.process_time() - began
            (typed, reply), (spoken, other) = (_outcome(each, start, models) for each in (request, heard))
            is_same = typed is not None and typed == spoken
            same, understood = same + is_same, understood + (typed is not None)
            print(f"{'same' if is_same else 'DIFFERS'}: {request} -> {reply!r}\n  {heard} -> {other!r}", flush=True)
    report = {"requests": len(requests), "same": same, "answered_when_typed": understood}
    print(json.dumps(report | {"cpu_seconds_each": round(seconds / len(requests), 1)}))


if __name__ == "__main__":
    main()
