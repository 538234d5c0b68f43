"""A model that runs in this process, so that the first run needs nothing else."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from threading import Event
from typing import Any
from weakref import WeakValueDictionary

from connectors.errors import UnavailableError
from guardian.models.downloads import Downloads
from guardian.models.loading import LazyModel
from guardian.models.prompting import Message

# A change of settings must not load a second copy.
_shared: WeakValueDictionary[tuple[str, Downloads], LazyModel[Any]] = WeakValueDictionary()


class EmbeddedBackend:
    def __init__(self, name: str, downloads: Downloads) -> None:
        self.name = name
        self._downloads = downloads
        self._model = _shared.setdefault((name, downloads), LazyModel(name, downloads.folder_of, _load))

    def prepare(self) -> str | None:
        folder = self._downloads.folder_of(self.name)
        # Hugging Face's cache names a folder after its revision. A folder of the user's own has none.
        return folder.name if folder.parent.name == "snapshots" else None

    def complete(
        self, messages: Sequence[Message], *, max_tokens: int, temperature: float
    ) -> Generator[str, None, bool]:
        with self._model.use() as (tokenizer, model), ThreadPoolExecutor(1) as thread:
            from transformers import TextIteratorStreamer

            prompt = tokenizer.apply_chat_template(
                list(map(asdict, messages)), add_generation_prompt=True, return_tensors="pt", return_dict=True
            )
            pieces, abandoned = TextIteratorStreamer(tokenizer, skip_prompt=True, skip_special_tokens=True), Event()
            writing = thread.submit(
                model.generate,
                **prompt,
                max_new_tokens=max_tokens,
                streamer=pieces,
                stopping_criteria=[lambda *_, **__: abandoned.is_set()],
                **(
                    {"do_sample": True, "temperature": temperature, "top_p": 0.9}
                    if temperature
                    else {"do_sample": False}
                ),
            )
            writing.add_done_callback(lambda done: done.exception() and pieces.end())
            try:
                yield from pieces
            finally:
                abandoned.set()
            if error := writing.exception():
                raise UnavailableError(
                    cause=f"{self.name} failed: {str(error)[:200]}.",
                    fix="Close other programs to free memory, or set model.name to a smaller model.",
                )
            return bool(writing.result().shape[1] - prompt["input_ids"].shape[1] < max_tokens)


def _load(folder: str) -> Any:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder)
    if not tokenizer.chat_template:
        raise ValueError("it has no chat template, so choose an instruction-tuned model")
    return tokenizer, AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).eval()
