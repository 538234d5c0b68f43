"""Which models an Ollama has, what each is for, and whether it runs on this computer."""

import re
import time
from collections.abc import Iterator
from typing import Any

import httpx
from pydantic import AliasPath, BaseModel, Field

from connectors.errors import UnavailableError
from connectors.mastodon.address import is_loopback

DEFAULT_MODEL = "qwen3:4b-instruct"
"""The only model that Guardian pulls by itself."""
_SECONDS = 5
_MAX_BYTES = 8 * 2**20
# Ollama says what a model can do, but not what it was trained for. Only its name tells that.
_SPECIALIST = re.compile(
    r"code|devstral|sql|math|guard|shield|ocr|llava|moondream|minicpm-v|vision|vl\b|embed|rerank|translate|extract"
    r"|reader-lm|minicheck|function|[-:](?:base|text)\b"
)


class OllamaDownError(UnavailableError):
    def __init__(self, url: str) -> None:
        super().__init__(
            cause=f"Ollama is not answering at {url}.",
            fix="Start or restart it with `ollama serve`, or change model.url or model.backend in Settings.",
        )


class Installed(BaseModel):
    name: str
    size: int = 0
    digest: str | None = None
    remote_host: str | None = None
    family: str = Field("", validation_alias=AliasPath("details", "family"))
    capabilities: list[str] | None = None
    """Listed from Ollama 0.30."""

    @property
    def in_cloud(self) -> bool:
        return bool(self.remote_host) or _names_cloud_model(self.name)

    @property
    def can_chat(self) -> bool:
        if self.capabilities is not None:
            return "completion" in self.capabilities and "embedding" not in self.capabilities
        return "bert" not in self.family and "embed" not in self.name.lower()

    @property
    def is_general(self) -> bool:
        fills_in_code = "insert" in (self.capabilities or ())
        return self.can_chat and not fills_in_code and not _SPECIALIST.search(self.name.lower().rpartition("/")[2])


class ModelDetails(BaseModel):
    """Of one model, from `/api/show`."""

    capabilities: list[str] | None = None
    parameters: str = ""
    model_info: dict[str, Any] | None = None

    @property
    def trained_context(self) -> int | None:
        info = self.model_info or {}
        length = info.get(f"{info.get('general.architecture')}.context_length")
        return length if isinstance(length, int) else None

    @property
    def parameter_count(self) -> int:
        count = (self.model_info or {}).get("general.parameter_count")
        return count if isinstance(count, int) else 0

    @property
    def own_context(self) -> int | None:
        """As its Modelfile sets it."""
        stated = re.search(r"^num_ctx\s+(\d+)", self.parameters, re.MULTILINE)
        return int(stated[1]) if stated else None


class _Tags(BaseModel):
    models: list[Installed] | None


def is_local(url: str) -> bool:
    try:
        return is_loopback(httpx.URL(url).host)
    except httpx.InvalidURL:
        raise OllamaDownError(url) from None


def is_remote(name: str, url: str) -> bool:
    """As far as the settings alone can tell."""
    return not is_local(url) or _names_cloud_model(name)


def installed_as(name: str, url: str) -> list[Installed]:
    return [model for model in installed_models(url) if model.name.lower() in (name.lower(), f"{name.lower()}:latest")]


def installed_models(url: str) -> list[Installed]:
    """Read raw, because Ollama's client drops the field that marks a cloud model."""
    try:
        return _Tags.model_validate_json(_fetch(url, "GET", "tags")).models or []
    except (httpx.HTTPError, ValueError):
        raise OllamaDownError(url) from None


def describe(name: str, url: str) -> ModelDetails:
    """Empty if Ollama will not say. A model that is broken shows that when it is asked to reply."""
    try:
        return ModelDetails.model_validate_json(_fetch(url, "POST", "show", {"model": name}))
    except (httpx.HTTPError, ValueError):
        return ModelDetails()


def bounded(response: httpx.Response, seconds: float) -> Iterator[bytes]:
    """httpx times each read, so by itself it would follow a trickle or a flood for ever."""
    deadline = time.monotonic() + seconds
    for chunk in response.iter_bytes():
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("The answer took too long.")
        if response.num_bytes_downloaded > _MAX_BYTES:
            raise httpx.ReadError("The answer was too large.")
        yield chunk


def _fetch(url: str, method: str, route: str, body: object = None) -> bytes:
    address = f"{url.rstrip('/')}/api/{route}"
    with httpx.stream(method, address, json=body, timeout=_SECONDS, trust_env=not is_local(url)) as response:
        return b"".join(bounded(response.raise_for_status(), _SECONDS))


def _names_cloud_model(name: str) -> bool:
    return name.lower().endswith((":cloud", "-cloud"))
