"""Texts as vectors, by sentence-transformers."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

from guardian.models.downloads import Downloads
from guardian.models.loading import DEVICE, LazyModel
from guardian.models.types import Adapter, Floats, Tokens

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

    def tokens(self, texts: Sequence[str], adapters: Mapping[str, Adapter]) -> Tokens:
        with self._model.use() as model, ExitStack() as hooks:
            network = model.transformers_model
            for part, adapter in adapters.items():
                hooks.enter_context(network.get_submodule(part).register_forward_hook(partial(_adapted, adapter)))
            batch = model.tokenizer(
                list(texts),
                padding=True,
                truncation=True,
                max_length=_MAX_TOKENS,
                return_offsets_mapping=True,
                return_tensors="pt",
            )
            spans = batch.pop("offset_mapping")
            return Tokens(spans, network(**batch, output_hidden_states=True).hidden_states)


def _adapted(adapter: Adapter, _part: Any, inputs: tuple[Any], output: Any) -> Any:
    return output + adapter(*inputs)


def _load(folder: str) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(folder, device=DEVICE, local_files_only=True).eval().requires_grad_(False)
