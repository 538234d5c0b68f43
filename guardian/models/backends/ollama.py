"""A model served by Ollama."""

import json
import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Literal

import httpx

from connectors.errors import UnavailableError
from guardian.models.backends import Capabilities, Schema
from guardian.models.backends.reasoning import Chunk, answer_in, holds_reasoning
from guardian.models.choice import best_of
from guardian.models.downloads import Downloads
from guardian.models.ollama_catalog import (
    DEFAULT_MODEL,
    Installed,
    OllamaDownError,
    bounded,
    describe,
    installed_as,
    installed_models,
    is_local,
    is_remote,
)
from guardian.models.prompting import Message, estimate_tokens
from guardian.settings import ModelSettings

if TYPE_CHECKING:
    import ollama

# The waits allow for two cores that have other work too.
_LOADING_SECONDS, _TOKENS_READ_A_SECOND, _SECONDS_A_TOKEN, _THINKING_SECONDS = 110, 25, 1.5, 300
_PULL_TIMEOUT = httpx.Timeout(240, connect=5)
_USUAL_CONTEXT = 8192
_NEARLY_FULL = 8
_MANY_PARAMETERS = 6.5e9
_SUM = [Message("user", "What is 2 + 3? Answer with the number alone.")]
_TOKENS_FOR_A_SUM, _TOKENS_FOR_THINKING_OF_IT = 24, 400

_Reasoning = Literal["none", "apart", "unmarked"]
"""None when told not to; in a field of its own, when asked for; in the text, where it may have no opening mark."""


class OllamaBackend:
    def __init__(self, settings: ModelSettings, downloads: Downloads) -> None:
        self.name, self.capabilities = settings.name, Capabilities()
        self._settings, self._downloads = settings, downloads
        self._installed: Installed | None = None
        self._can_think = False
        self._reasoning: _Reasoning | None = None

    def prepare(self) -> str | None:
        url = self._settings.url
        self._refuse_remote(is_remote(self.name, url))
        found = installed_as(self.name, url)
        if not found and self.name == DEFAULT_MODEL and not best_of(installed_models(url)):
            self._pull()
            found = installed_as(self.name, url)
        if not found:
            raise UnavailableError(
                cause=f"Ollama is running but has no model named {self.name}.",
                fix=f"Run `ollama pull {self.name}`, or choose another model in Settings.",
            )
        self._refuse_remote(any(model.in_cloud for model in found))
        if found[0] != self._installed:
            self._learn_about(found[0])
        return found[0].digest

    def complete(
        self, messages: Sequence[Message], *, max_tokens: int, temperature: float, schema: Schema | None = None
    ) -> Generator[str, None, bool]:
        if self._reasoning is None:
            self._note(self._reasoning_over_a_sum())
        parts = self._parts(messages, max_tokens, self.capabilities.reasoning_tokens, temperature, schema)
        unmarked = self._reasoning == "unmarked"
        return (yield from answer_in(parts, self.name, max_tokens, unmarked=unmarked, on_thought=self._note_thought))

    def _learn_about(self, model: Installed) -> None:
        told = describe(self.name, self._settings.url)
        stated = os.environ.get("OLLAMA_CONTEXT_LENGTH", "")
        wanted = told.own_context or (int(stated) if stated.isdecimal() else 0) or _USUAL_CONTEXT
        context = min(wanted, told.trained_context or Capabilities().context_tokens)
        is_large = model.in_cloud or told.parameter_count >= _MANY_PARAMETERS
        self.capabilities = Capabilities(context, structured=not model.in_cloud, is_large=is_large)
        self._can_think = "thinking" in (told.capabilities or model.capabilities or ())
        self._installed, self._reasoning = model, None

    def _reasoning_over_a_sum(self) -> _Reasoning:
        """Some models that are told not to think do so anyway, with no mark. Only a trial shows it."""
        text, limit = "", _TOKENS_FOR_A_SUM if self._can_think else _TOKENS_FOR_THINKING_OF_IT
        with closing(self._parts(_SUM, limit)) as parts:
            for count, part in enumerate(parts):
                text += part.text
                is_cut = part.end == "length" or count > limit
                if part.thought.strip() or (self._can_think and (is_cut or holds_reasoning(text))):
                    return "apart"
                if holds_reasoning(text):
                    return "unmarked"
                if part.end or is_cut:
                    break
        return "none"

    def _note_thought(self) -> None:
        if self._reasoning == "none":
            self._note("apart" if self._can_think else "unmarked")

    def _note(self, reasoning: _Reasoning) -> None:
        self._reasoning = reasoning
        self.capabilities = replace(self.capabilities, thinks=reasoning != "none")

    def _parts(
        self,
        messages: Sequence[Message],
        max_tokens: int,
        reasoning_tokens: int = 0,
        temperature: float = 0,
        schema: Schema | None = None,
    ) -> Generator[Chunk, None, None]:
        context, is_graded = self.capabilities.context_tokens, self._installed and self._installed.family == "gptoss"
        request: dict[str, object] = {
            "model": self.name,
            "messages": list(map(asdict, messages)),
            "think": self._can_think and self._reasoning == "apart" and ("low" if is_graded else True),
            "truncate": False,
            "format": schema,
            "keep_alive": None if "OLLAMA_KEEP_ALIVE" in os.environ else "20m",
            "options": {
                "num_ctx": context,  # The same for every call, or Ollama loads the model again.
                "num_predict": max_tokens + reasoning_tokens,
                "temperature": temperature,
                "repeat_penalty": 1.0,  # With one, a small model swerves from the user's words, and even misspells.
            },
        }
        wait = _LOADING_SECONDS + estimate_tokens(messages) / _TOKENS_READ_A_SECOND
        writing = max_tokens * _SECONDS_A_TOKEN + (_THINKING_SECONDS if self.capabilities.thinks else 0)
        with self._explained(), closing(self._responses(request, wait, wait + writing)) as responses:
            for each in responses:
                # An older Ollama ignores `truncate`, and this count is the only sign.
                if (each.prompt_eval_count or 0) >= context - _NEARLY_FULL:
                    raise self._prompt_cut()
                part = Chunk(each.message.content or "", each.message.thinking or "")
                yield replace(part, end="length" if each.done_reason == "length" else "stop") if each.done else part
        raise self._broke_off()

    def _responses(
        self, request: dict[str, object], wait: float, in_all: float
    ) -> Generator["ollama.ChatResponse", None, None]:
        """By plain HTTP, because Ollama's client can neither send `truncate` nor set a wait for one call."""
        import ollama

        sent = {name: value for name, value in request.items() if value is not None}
        with self._http.stream("POST", "/api/chat", json=sent, timeout=httpx.Timeout(wait, connect=5)) as response:
            if not response.is_success:
                raise ollama.ResponseError(b"".join(bounded(response, wait)).decode(errors="replace"))
            unfinished = b""
            for chunk in chain(bounded(response, in_all), [b"\n"]):
                *lines, unfinished = (unfinished + chunk).split(b"\n")
                for line in filter(bytes.strip, lines):
                    if "error" in (part := json.loads(line)):
                        raise ollama.ResponseError(line.decode())
                    yield ollama.ChatResponse.model_validate(part)

    def _pull(self) -> None:
        done, sizes = {}, {}
        with self._explained(), self._downloads.track(self.name) as report:
            for layer in self._client.pull(self.name, stream=True):
                if layer.status == "success":
                    return
                if layer.total:
                    done[layer.digest], sizes[layer.digest] = layer.completed or 0, layer.total
                    report(sum(done.values()), sum(sizes.values()))
        raise OllamaDownError(self._settings.url)

    def _refuse_remote(self, remote: bool) -> None:
        if remote and not self._settings.allow_remote:
            raise UnavailableError(
                cause=f"{self.name} at {self._settings.url} would send your words to another computer.",
                fix="Choose a local model, or turn on model.allow_remote in Settings.",
            )

    @cached_property
    def _http(self) -> httpx.Client:
        return httpx.Client(base_url=self._settings.url, trust_env=not is_local(self._settings.url))

    @cached_property
    def _client(self) -> "ollama.Client":
        import ollama

        url = self._settings.url
        return ollama.Client(url, timeout=_PULL_TIMEOUT, follow_redirects=False, trust_env=not is_local(url))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        import ollama

        try:
            yield
        except ollama.ResponseError as error:
            if "context length" in str(error.error):
                raise self._prompt_cut() from None
            raise UnavailableError(
                cause=f"Ollama failed with {self.name}: {str(error.error)[:200]}.",
                fix=f"Check that `ollama run {self.name}` works, or choose another model in Settings.",
            ) from None
        except httpx.ReadTimeout:
            raise self._hung() from None
        except (ConnectionError, httpx.ConnectError, httpx.ConnectTimeout):
            raise OllamaDownError(self._settings.url) from None
        except (httpx.HTTPError, ValueError, TypeError, AttributeError):  # The last three: JSON of another shape.
            raise self._broke_off() from None

    def _hung(self) -> UnavailableError:
        return UnavailableError(
            cause=f"Ollama took too long over {self.name}, so Guardian stopped waiting. Nothing you wrote is lost.",
            fix="Try again. If it keeps happening, restart Ollama or choose a smaller model.",
        )

    def _broke_off(self) -> UnavailableError:
        return UnavailableError(
            cause="Ollama stopped before it had finished its answer. Nothing you wrote is lost.",
            fix="Check that `ollama serve` is running, and try again.",
        )

    def _prompt_cut(self) -> UnavailableError:
        return UnavailableError(
            cause=f"That was more text than {self.name} can read at once, so its reply cannot be trusted.",
            fix="Send less at a time, or choose a model with a longer context.",
        )
