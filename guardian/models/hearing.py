"""Writes down speech in any language, with Whisper."""

from collections.abc import Iterator

import numpy as np

from guardian.models.downloads import Downloads, on_disk
from guardian.models.loading import DEVICE, IDLE_SECONDS, LazyModel
from guardian.models.types import Floats

TRANSCRIBER = "openai/whisper-base"
HEARD_RATE = 16_000

_FRAME = HEARD_RATE // 10
_LONGEST, _SHORTEST = 30 * HEARD_RATE, 18 * HEARD_RATE
"""The model takes 30 seconds at a time."""
_FAINTEST = 10 ** (-70 / 20)
_NO_SPEECH = 0.5
_TOKENS_A_SECOND, _MOST_TOKENS = 14, 440


class Transcriber:
    name, download_bytes = TRANSCRIBER, 295_000_000

    def __init__(self, downloads: Downloads) -> None:
        self._downloads = downloads
        self._network = LazyModel(self.name, downloads.folder_of, _Network, IDLE_SECONDS)

    def is_on_disk(self) -> bool:
        return on_disk(self.name) is not None

    def fetch(self) -> None:
        self._downloads.folder_of(self.name)

    def words_in(self, sound: Floats) -> str:
        """Empty if nobody speaks. The sound has one channel, at `HEARD_RATE`."""
        said = []
        for stretch in stretches_of(sound):
            if (peak := np.abs(stretch - stretch.mean()).max()) > _FAINTEST:
                with self._network.use() as network:
                    said.append(network.words_in(stretch / peak))
        return " ".join(filter(None, said))


def stretches_of(sound: Floats) -> Iterator[Floats]:
    """Each ends at its quietest moment, so that no word is cut in two."""
    while len(sound) > _LONGEST:
        loudness = sound[_SHORTEST:_LONGEST].reshape(-1, _FRAME).var(axis=1)
        quietest = int(np.convolve(loudness, np.ones(3), "valid").argmin()) + 1
        end = _SHORTEST + quietest * _FRAME + _FRAME // 2
        yield sound[:end]
        sound = sound[end:]
    if len(sound) >= _FRAME:
        yield sound


class _Network:
    def __init__(self, folder: str) -> None:
        from transformers import WhisperForConditionalGeneration, WhisperProcessor

        self._processor = WhisperProcessor.from_pretrained(folder)
        self._model = WhisperForConditionalGeneration.from_pretrained(folder).eval().to(DEVICE)
        self._no_speech = self._processor.tokenizer.convert_tokens_to_ids("<|nocaptions|>")

    def words_in(self, sound: Floats) -> str:
        """Made to write, the model invents words for any noise. Its first step says whether there is speech at all."""
        import torch

        config = self._model.generation_config
        features = self._processor(sound, sampling_rate=HEARD_RATE, return_tensors="pt").input_features
        with torch.inference_mode():
            heard, start = self._model.get_encoder()(features), torch.tensor([[config.decoder_start_token_id]])
            chances = self._model(encoder_outputs=heard, decoder_input_ids=start).logits[0, 0].softmax(-1)
            if chances[self._no_speech] > _NO_SPEECH:
                return ""
            [tokens] = self._model.generate(
                encoder_outputs=heard,
                language=max(config.lang_to_id, key=lambda language: chances[config.lang_to_id[language]]),
                task="transcribe",
                max_new_tokens=min(_MOST_TOKENS, _TOKENS_A_SECOND * (2 + len(sound) // HEARD_RATE)),
            )
        text = str(self._processor.decode(tokens, skip_special_tokens=True)).strip()
        return text if any(map(str.isalnum, text)) else ""
