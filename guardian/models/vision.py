"""Pictures and phrases as vectors in one space, by SigLIP 2. Only one of its halves is in memory at a time."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from guardian.models.downloads import Downloads
from guardian.models.loading import DEVICE, IDLE_SECONDS, LazyModel
from guardian.models.types import Floats, Pixels

PICTURE_EMBEDDER = "google/siglip2-base-patch16-224"
PICTURE_EMBEDDER_SIZE = "1.5 GB"
_TOKENS = 64  # It was trained on phrases in lower case, padded to this length.
_BATCH = 8
_PHRASES_IDLE_SECONDS = 10.0


class SiglipEmbedder:
    def __init__(self, name: str, downloads: Downloads | None = None) -> None:
        self.name, find = name, (downloads or Downloads()).folder_of
        self._for_pictures = LazyModel(name, find, _load_for_pictures, IDLE_SECONDS)
        self._for_phrases = LazyModel(name, find, _load_for_phrases, _PHRASES_IDLE_SECONDS)
        self._one_half = threading.Lock()

    def embed_pictures(self, pictures: Sequence[Pixels]) -> Floats:
        with self._using(self._for_pictures, instead_of=self._for_phrases) as (prepare, model):
            given = prepare(images=list(pictures), input_data_format="channels_last", return_tensors="pt")
            return _unit(model(**given))

    def embed_phrases(self, phrases: Sequence[str]) -> Floats:
        with self._using(self._for_phrases, instead_of=self._for_pictures) as (tokenizer, model):
            lower = [each.lower() for each in phrases]
            ids = tokenizer(lower, padding="max_length", truncation=True, max_length=_TOKENS, return_tensors="pt")
            return np.vstack([_unit(model(batch)) for batch in ids.input_ids.split(_BATCH)])

    @contextmanager
    def _using(self, half: LazyModel[Any], instead_of: LazyModel[Any]) -> Iterator[Any]:
        with self._one_half:
            instead_of.unload()
            with half.use() as loaded:
                yield loaded


def _unit(output: Any) -> Floats:
    vectors = output.pooler_output
    return np.asarray(vectors / vectors.norm(dim=-1, keepdim=True), dtype=np.float32)


def _load_for_pictures(folder: str) -> tuple[Any, Any]:
    from transformers import SiglipImageProcessorPil, SiglipVisionModel

    return SiglipImageProcessorPil.from_pretrained(folder, local_files_only=True), _half(SiglipVisionModel, folder)


def _load_for_phrases(folder: str) -> tuple[Any, Any]:
    from transformers import AutoTokenizer, SiglipTextModel

    tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True, split_special_tokens=True)
    return tokenizer, _half(SiglipTextModel, folder)


def _half(kind: Any, folder: str) -> Any:
    return kind.from_pretrained(folder, local_files_only=True).to(DEVICE).eval().requires_grad_(False)
