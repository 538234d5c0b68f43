"""Which models an Ollama has, and whether each runs on this computer."""

from dataclasses import dataclass
from typing import Any

import httpx

from connectors.errors import UnavailableError
from connectors.mastodon.address import is_loopback

DEFAULT_MODEL = "qwen3:4b-instruct"
"""The only model that Guardian pulls by itself."""


class OllamaDownError(UnavailableError):
    def __init__(self, url: str) -> None:
        super().__init__(
            cause=f"Ollama is not answering at {url}.",
            fix="Start it with `ollama serve`, or change model.url or model.backend in config.toml.",
        )


@dataclass(frozen=True)
class Installed:
    name: str
    size: int
    in_cloud: bool
    can_chat: bool


def is_local(url: str) -> bool:
    return is_loopback(httpx.URL(url).host)


def names_cloud_model(name: str) -> bool:
    return name.endswith((":cloud", "-cloud"))


def installed_models(url: str) -> list[Installed]:
    """Read raw, because Ollama's client drops the field that marks a cloud model."""
    try:
        response = httpx.get(f"{url.rstrip('/')}/api/tags", timeout=3, trust_env=not is_local(url))
        return [_installed(model) for model in response.raise_for_status().json()["models"] or []]
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, KeyError, TypeError):
        raise OllamaDownError(url) from None


def _installed(model: dict[str, Any]) -> Installed:
    name, family = model["name"], model.get("details", {}).get("family", "")
    return Installed(
        name=name,
        size=model.get("size", 0),
        in_cloud=bool(model.get("remote_host")) or names_cloud_model(name),
        can_chat="bert" not in family and "embed" not in name,
    )
