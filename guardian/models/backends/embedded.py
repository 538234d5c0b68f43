"""A quantised model that llama.cpp runs in this process, so that the first run needs nothing else."""

import queue
import secrets
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from threading import Event
from typing import Any
from weakref import WeakValueDictionary

from connectors.errors import UnavailableError
from guardian.models.backends import Capabilities, Schema
from guardian.models.backends.reasoning import Chunk, answer_in
from guardian.models.downloads import Downloads
from guardian.models.gguf_files import fetch_gguf
from guardian.models.loading import LazyModel
from guardian.models.prompting import Message

_CONTEXT_TOKENS = 4096  # Memory for all of it is taken at once, and must fit beside the model in 8 GB.
_IDLE_SECONDS = 20 * 60

# A change of settings must not load a second copy.
_shared: WeakValueDictionary[tuple[str, Downloads], LazyModel[Any]] = WeakValueDictionary()


class EmbeddedBackend:
    def __init__(self, name: str, downloads: Downloads) -> None:
        self.name, self.capabilities = name, Capabilities(_CONTEXT_TOKENS, structured=True)
        self._fetch = partial(fetch_gguf, downloads=downloads)
        self._runtime = _shared.setdefault((name, downloads), LazyModel(name, self._fetch, _load))

    def prepare(self) -> str | None:
        file = self._fetch(self.name)
        # Hugging Face's cache names a folder after its commit, and so is a file that Guardian made from one.
        names = {"snapshots": file.parent.name, "quantised": file.stem}
        return names.get(file.parent.parent.name)

    def complete(
        self, messages: Sequence[Message], *, max_tokens: int, temperature: float, schema: Schema | None = None
    ) -> Generator[str, None, bool]:
        request = {
            "messages": list(map(asdict, messages)),
            "max_tokens": max_tokens + self.capabilities.reasoning_tokens,
            "temperature": temperature,
            "top_p": 0.9,
            "stream": True,
            "chat_template_kwargs": {"enable_thinking": False},
        }
        if schema:
            request["response_format"] = {"type": "json_schema", "json_schema": {"schema": schema}}
        # llama.cpp reads the chat template, so it knows reasoning that has no opening mark.
        return answer_in(self._parts(request), self.name, max_tokens, unmarked=False, on_thought=self._note_thinking)

    def _parts(self, request: dict[str, Any]) -> Generator[Chunk, None, None]:
        chunks: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        abandoned = Event()

        def take(chunk: dict[str, Any]) -> bool:
            chunks.put(chunk)
            return abandoned.is_set()

        with self._runtime.use() as runtime, ThreadPoolExecutor(1) as thread:
            writing = thread.submit(runtime.handle_chat_completions, request, take)
            writing.add_done_callback(lambda _: chunks.put(None))
            try:
                for chunk in iter(chunks.get, None):
                    if "choices" not in chunk:
                        raise self._failed(chunk.get("error", chunk).get("message"))
                    for choice in chunk["choices"]:
                        said = choice["delta"]
                        yield Chunk(
                            said.get("content") or "", said.get("reasoning_content", ""), choice["finish_reason"]
                        )
            finally:
                abandoned.set()
        raise self._failed(writing.exception() or "it stopped before it had finished")

    def _note_thinking(self) -> None:
        self.capabilities = replace(self.capabilities, thinks=True)

    def _failed(self, why: object) -> UnavailableError:
        return UnavailableError(
            cause=f"{self.name} failed: {str(why)[:200]}. Nothing you wrote is lost.",
            fix="Close other programs to free memory, or choose a smaller model in Settings.",
        )


def _load(file: str) -> Any:
    import torch
    import xllamacpp

    settings = xllamacpp.CommonParams()
    settings.model.path = file
    settings.n_gpu_layers, settings.no_op_offload, settings.no_kv_offload = 0, True, True
    settings.fit_params = False
    settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = torch.get_num_threads()
    # One slot keeps the last prompt, and only what follows the shared start is read again.
    settings.n_ctx, settings.n_parallel, settings.cache_ram_mib = _CONTEXT_TOKENS, 1, 0
    settings.n_ubatch = 128
    # The weights are rearranged for the processor, so a mapped file would stay in memory beside its copy.
    settings.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    settings.sleep_idle_seconds = _IDLE_SECONDS
    # The runtime always listens on a loopback port. Nothing is given this key, so nothing can use it.
    settings.api_keys, settings.ui, settings.endpoint_slots = [secrets.token_urlsafe()], False, False
    settings.n_threads_http, settings.verbosity = 1, -1  # Its log can quote a prompt.
    return xllamacpp.Server(settings)
