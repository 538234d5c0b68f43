"""Whether a text supports a claim, by a zero-shot entailment model."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from guardian.models.downloads import Downloads
from guardian.models.loading import LazyModel
from guardian.models.types import Floats

ENTAILER = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
_MAX_TOKENS = 384
_BATCH = 8


class ZeroShotEntailer:
    def __init__(self, name: str, downloads: Downloads | None = None) -> None:
        self.name = name
        self._model = LazyModel(name, downloads or Downloads(), _load)

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        found = np.zeros(len(pairs), dtype=np.float32)
        by_length = sorted(range(len(pairs)), key=lambda index: len(pairs[index][0]))
        with self._model.use() as (tokenizer, model):
            import torch

            for start in range(0, len(pairs), _BATCH):
                batch = by_length[start : start + _BATCH]
                texts, claims = zip(*(pairs[index] for index in batch), strict=True)
                tokens = tokenizer(
                    list(texts),
                    list(claims),
                    padding=True,
                    truncation=True,
                    max_length=_MAX_TOKENS,
                    return_tensors="pt",
                )
                with torch.inference_mode():
                    entailed, not_entailed = model(**tokens).logits.T
                found[batch] = (entailed - not_entailed).numpy()
        return found


def _load(folder: str) -> Any:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    # The weights are stored in half precision, which most processors run many times slower.
    model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
    return AutoTokenizer.from_pretrained(folder, split_special_tokens=True), model.eval()
