"""Texts as vectors, by sentence-transformers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from guardian.models.downloads import Downloads
from guardian.models.loading import DEVICE, LazyModel
from guardian.models.types import Floats, Tokens

POST_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
"""Puts 50 languages in one space, so a value in one language applies to posts in another."""
MEMORY_EMBEDDER = "intfloat/e5-small-v2"
"""Trained to match a question to the passage that answers it."""
_BATCH = 16
_MAX_TOKENS = 512


class SentenceEmbedder:
    def __init__(self, name: str, downloads: Downloads | None = None) -> None:
        self.name = name
        self._model = LazyModel(name, (downloads or Downloads()).folder_of, _load)

    def embed(self, texts: Sequence[str]) -> Floats:
        with self._model.use() as model:
            vectors = model.encode(list(texts), batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)

    def tokens(self, texts: Sequence[str]) -> list[Tokens]:
        found: list[Tokens] = []
        for start in range(0, len(texts), _BATCH):
            with self._model.use() as model:
                found += _tokens(model, list(texts[start : start + _BATCH]))
        return found


def _tokens(model: Any, texts: list[str]) -> list[Tokens]:
    import torch

    batch = model.tokenizer(
        texts,
        padding=True,
        truncation=True,
        max_length=_MAX_TOKENS,
        return_offsets_mapping=True,
        return_special_tokens_mask=True,
        return_tensors="pt",
    )
    spans, written = batch.pop("offset_mapping"), batch.pop("special_tokens_mask") == 0
    with torch.inference_mode():
        states = torch.stack(model.transformers_model(**batch, output_hidden_states=True).hidden_states, dim=1)
    return [
        Tokens([(start, end) for start, end in own[kept].tolist()], layers[:, kept].numpy())
        for own, kept, layers in zip(spans, written, states, strict=True)
    ]


def _load(folder: str) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(folder, device=DEVICE, local_files_only=True).eval()
