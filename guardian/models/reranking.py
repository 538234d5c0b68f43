"""How well a text answers a question, by a cross-encoder that reads the two together."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from guardian.models.downloads import Downloads
from guardian.models.loading import DEVICE, LazyModel, fastest_precision
from guardian.models.types import Floats

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_MAX_TOKENS = 128
_BATCH = 8  # The library sorts by length, so small batches waste little on padding.


class CrossEncoderReranker:
    def __init__(self, name: str, downloads: Downloads | None = None) -> None:
        self.name = name
        self._model = LazyModel(name, (downloads or Downloads()).folder_of, _load)

    def logits(self, question: str, texts: Sequence[str]) -> Floats:
        with self._model.use() as model:
            found = model.predict([(question, text) for text in texts], batch_size=_BATCH, show_progress_bar=False)
        return np.asarray(found, dtype=np.float32)


def _load(folder: str) -> Any:
    import torch
    from sentence_transformers import CrossEncoder

    return CrossEncoder(
        folder,
        device=DEVICE,
        local_files_only=True,
        max_length=_MAX_TOKENS,
        activation_fn=torch.nn.Identity(),
        model_kwargs={"dtype": fastest_precision()},
        processor_kwargs={"split_special_tokens": True},
    )
