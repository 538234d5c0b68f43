"""Chooses the language model at the first run."""

import os
import re
import shutil
from contextlib import suppress

from guardian.models.ollama_catalog import DEFAULT_MODEL, Installed, OllamaDownError, installed_models, is_local
from guardian.settings import ModelSettings

EMBEDDED_MODEL = "HuggingFaceTB/SmolLM3-3B"
_LARGEST_BYTES = 10 * 10**9  # More is too slow for work that runs all day beside the user's own.
_ALWAYS_THINKS = re.compile(r"\br1\b|qwq|think|reason|gpt-oss|magistral|deep\b|^qwen3:(?:4b|30b)$")


def choose_model(settings: ModelSettings) -> ModelSettings:
    """Fills in what the settings leave open, and changes nothing that they state."""
    if settings.backend == "none" or (settings.backend and settings.name):
        return settings
    installed: list[Installed] | None = None
    with suppress(OllamaDownError):
        if settings.backend != "embedded" and (settings.allow_remote or is_local(settings.url)):
            installed = installed_models(settings.url)
    has_ollama = installed is not None or shutil.which("ollama") is not None
    backend = settings.backend or ("ollama" if has_ollama else "embedded")
    default = EMBEDDED_MODEL if backend == "embedded" else best_of(installed or []) or DEFAULT_MODEL
    return settings.model_copy(update={"backend": backend, "name": settings.name or default})


def best_of(installed: list[Installed]) -> str | None:
    """The largest general chat model that fits. One that thinks before each reply keeps the user waiting."""
    room = min(_LARGEST_BYTES, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2)
    usable = [model for model in installed if model.is_general and not model.in_cloud and model.size <= room]
    best = max(usable, key=lambda model: (not _ALWAYS_THINKS.search(model.name.lower()), model.size), default=None)
    return best.name if best else None


def summary_of(model: ModelSettings) -> str:
    where = {"ollama": "in Ollama", "embedded": "inside Guardian"}.get(model.backend or "none")
    return f"{model.name}, {where}" if where else "No language model"
