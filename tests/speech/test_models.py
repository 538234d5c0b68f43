"""The real voice, heard by the real transcriber."""

import re

import numpy as np
import pytest

from guardian.models.downloads import Downloads
from guardian.models.hearing import HEARD_RATE, Transcriber
from guardian.models.voice import Synthesiser
from tests.support.sounds import spoken, tone


def test_faint_speech_longer_than_the_models_window_is_written_down_to_its_end(real_models):
    pause = np.zeros(30 * HEARD_RATE, np.float32)
    sound = np.concatenate([spoken(real_models, "Good morning to you."), pause, spoken(real_models, "It is raining.")])
    assert re.search("morning.*raining", real_models.transcriber.words_in(sound / 100))


@pytest.mark.parametrize(
    "sound",
    [np.zeros(0), np.zeros(50_000), np.full(50_000, 0.3), np.random.default_rng(1).normal(0, 0.1, 50_000), tone(3)],
    ids=["nothing", "silence", "offset", "noise", "tone"],
)
def test_sound_without_speech_gives_no_text(real_models, sound):
    assert real_models.transcriber.words_in(sound.astype(np.float32)) == ""


def test_text_cannot_give_the_voice_phonemes(real_models):
    """As phonemes this is one syllable, and as text it is spelt out."""
    assert len(spoken(real_models, "[[%&=]]")) > 1.2 * HEARD_RATE


def test_each_model_is_as_large_as_guardian_says_and_leaves_memory_when_idle(monkeypatch):
    for module in ("hearing", "voice"):
        monkeypatch.setattr(f"guardian.models.{module}.IDLE_SECONDS", 0.01)
    transcriber, voice = Transcriber(downloads := Downloads()), Synthesiser(downloads)
    files = downloads.folder_of(transcriber.name).iterdir(), map(voice._find(voice.name).joinpath, voice._files)
    for model, lazy, own in zip((transcriber, voice), (transcriber._network, voice._piper), files, strict=True):
        assert sum(each.stat().st_size for each in own) == pytest.approx(model.download_bytes, rel=0.01)
        with lazy.use():
            assert lazy.is_loaded
        lazy._idle.join()
        assert model.is_on_disk()
        assert not lazy.is_loaded
