"""Loads a Hugging Face model at its first use, and lets one thread use it at a time."""

import ctypes
import gc
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

from connectors.errors import UnavailableError

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime would report to its maker, from the moment of its import.
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
# PyTorch would keep kernels for a thousand shapes of batch, some 400 MB, and a shape seldom comes again.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")

_libc: Any = ctypes.CDLL(None) if sys.platform == "linux" else None
if hasattr(_libc, "malloc_trim"):
    _libc.mallopt(-8, 1)  # M_ARENA_MAX: with a heap for each thread, none can use what another has freed.

DEVICE = "cpu"
"""Named everywhere, or the libraries would take any accelerator that they find. Guardian is tested on none."""

Model = TypeVar("Model")
_WORTH_TIDYING_AFTER_SECONDS = 0.5
IDLE_SECONDS = 120.0
"""How long a model that is seldom needed stays in memory after its last use."""

# transformers imports lazily and patches torch while it loads, and neither is safe from two threads.
_loading = threading.Lock()


class LazyModel(Generic[Model]):
    def __init__(
        self, name: str, find: Callable[[str], Path], load: Callable[[str], Model], idle_seconds: float | None = None
    ) -> None:
        """With `idle_seconds`, the model is unloaded once it has gone unused for that long."""
        self._name, self._find, self._load, self._idle_seconds = name, find, load, idle_seconds
        self._model: Model | None = None
        self._idle: threading.Timer | None = None
        self._in_use = threading.Lock()

    @contextmanager
    def use(self) -> Iterator[Model]:
        with self._in_use:
            if self._model is None:
                self._model = self._from_disk()
                gc.collect()
                _give_back_free_memory()
            began = time.monotonic()
            try:
                yield self._model
            finally:
                self._wait_for_idleness()
            if time.monotonic() - began > _WORTH_TIDYING_AFTER_SECONDS:
                _give_back_free_memory()

    @property
    def is_loaded(self) -> bool:
        return self._model is not None

    def unload(self) -> None:
        with self._in_use:
            self._drop()

    def _wait_for_idleness(self) -> None:
        if self._idle:
            self._idle.cancel()
        if self._idle_seconds is not None:
            self._idle = threading.Timer(self._idle_seconds, self._unload)
            self._idle.daemon = True
            self._idle.start()

    def _unload(self) -> None:
        with self._in_use:
            if self._idle is threading.current_thread():  # Or it was used again while this waited for the lock.
                self._drop()

    def _drop(self) -> None:
        if self._model is not None:
            self._model = None
            gc.collect()
            _give_back_free_memory()

    def _from_disk(self) -> Model:
        place = self._find(self._name)
        try:
            with _loading:
                return self._load(str(place))
        except Exception as error:  # Each file format has its own error types.
            raise UnavailableError(
                cause=f"The model in {place} could not be loaded ({str(error).partition(chr(10))[0][:200]}).",
                fix="Check that it is a whole model, and that memory is free. Delete a damaged one to fetch it anew.",
            ) from error


def fastest_precision() -> Any:
    """bfloat16 is twice as fast where the processor has instructions for it, and many times slower elsewhere."""
    import torch

    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def _give_back_free_memory() -> None:
    """A model frees hundreds of megabytes in small pieces, which glibc would keep."""
    if hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)
