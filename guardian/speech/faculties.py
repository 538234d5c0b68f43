"""Hearing and the voice, each with a model that is fetched when first needed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeVar

from connectors.errors import NotReadyError
from connectors.text import printable
from guardian.models.hearing import Transcriber
from guardian.models.voice import Synthesiser
from guardian.speech.pronouncing import sentences_to_say
from guardian.speech.recordings import decoded
from guardian.speech.scripts import ScriptLine
from guardian.speech.sounds import PAUSE, QUOTE_BEGINS, QUOTE_ENDS, WAV_HEADER
from guardian.worker import Worker

AI_NOTICE = "This is an AI, an artificial intelligence."
TONES_NOTICE = "Other people's words come between two tones."

SpeechTask = Literal["hearing", "voice"]
_NEEDED_FOR: dict[SpeechTask, str] = {"hearing": "To write down speech", "voice": "To read aloud"}
_Model = TypeVar("_Model")


@dataclass(frozen=True)
class SpeechModel:
    name: str
    download_bytes: int
    notice: str | None
    """What to tell the user before its first use. None once it is on this computer."""


class Speech:
    def __init__(self, transcriber: Transcriber | None, voice: Synthesiser | None, worker: Worker) -> None:
        self._transcriber, self._voice, self._worker = transcriber, voice, worker

    def model_for(self, faculty: SpeechTask) -> SpeechModel:
        """It makes no network call."""
        model = self._behind(faculty)
        notice = (
            f"{_NEEDED_FOR[faculty]}, Guardian has to download {model.download_bytes / 1e6:.0f} MB from Hugging Face "
            f"once ({model.name}). It then works on this computer alone."
        )
        return SpeechModel(model.name, model.download_bytes, None if model.is_on_disk() else notice)

    def fetch(self, faculty: SpeechTask) -> None:
        self._behind(faculty).fetch()

    def transcribe(self, recording: bytes) -> str:
        sound, transcriber = decoded(recording), _present(self._transcriber)
        transcriber.fetch()  # Background work need not wait for a download.
        with self._worker.giving_way():
            return printable(transcriber.words_in(sound))

    def read_aloud(self, script: list[ScriptLine]) -> Iterator[bytes]:
        """A WAV file, a sentence at a time. A model that is missing or damaged raises before any of it is given."""
        self.fetch("voice")
        opening = self._sound_of(AI_NOTICE)
        explained = [ScriptLine(TONES_NOTICE)] if any(line.is_quoted for line in script) else []
        return self._stream(opening, [*explained, *script])

    def _stream(self, opening: bytes, script: Iterable[ScriptLine]) -> Iterator[bytes]:
        yield WAV_HEADER + opening
        for line in script:
            if line.is_quoted:
                yield QUOTE_BEGINS
            yield from map(self._sound_of, sentences_to_say(line.text))
            if line.is_quoted:
                yield QUOTE_ENDS

    def _sound_of(self, sentence: str) -> bytes:
        # Never across a yield, where a listener who has stopped taking sound would hold up the worker.
        with self._worker.giving_way():
            return _present(self._voice).sound_of(sentence) + PAUSE

    def _behind(self, faculty: SpeechTask) -> Transcriber | Synthesiser:
        return _present(self._transcriber) if faculty == "hearing" else _present(self._voice)


def _present(model: _Model | None) -> _Model:
    if model is None:
        raise NotReadyError(cause="This Guardian was opened without speech models.", fix="Type and read instead.")
    return model
