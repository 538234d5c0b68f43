"""Turns English text into sound, with Piper."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from guardian.models.downloads import Downloads, on_disk
from guardian.models.loading import IDLE_SECONDS, LazyModel

if TYPE_CHECKING:
    from piper import PiperVoice

VOICES = "rhasspy/piper-voices"
SPOKEN_RATE = 22_050
_USUAL_VOICE = "en/en_US/john/medium/en_US-john-medium"
_BRACKETS = str.maketrans("[]", "()")


class Synthesiser:
    name, download_bytes = VOICES, 64_000_000

    def __init__(self, downloads: Downloads, speaker: str = _USUAL_VOICE) -> None:
        self._files = (f"{speaker}.onnx.json", f"{speaker}.onnx")
        self._find = partial(downloads.folder_of, files=self._files)
        self._piper = LazyModel(self.name, self._find, self._load, IDLE_SECONDS)

    def is_on_disk(self) -> bool:
        return on_disk(self.name, self._files) is not None

    def fetch(self) -> None:
        self._find(self.name)

    def sound_of(self, sentence: str) -> bytes:
        """One channel of 16-bit samples, at `SPOKEN_RATE`."""
        with self._piper.use() as piper:
            # Piper takes what stands in double brackets for phonemes.
            return b"".join(each.audio_int16_bytes for each in piper.synthesize(sentence.translate(_BRACKETS)))

    def _load(self, folder: str) -> "PiperVoice":
        from onnxruntime import InferenceSession, SessionOptions
        from piper import PiperConfig, PiperVoice

        config, weights = (Path(folder, each) for each in self._files)
        options = SessionOptions()
        options.enable_cpu_mem_arena = False  # It would keep all the memory that the longest sentence took.
        session = InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        return PiperVoice(session, PiperConfig.from_dict(json.loads(config.read_bytes())))
