"""Chooses the language model at the first run."""

import shutil
from contextlib import suppress

from guardian.models.ollama_catalog import DEFAULT_MODEL, Installed, OllamaDownError, installed_models
from guardian.settings import ModelSettings

EMBEDDED_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_LARGEST_BYTES = 10 * 10**9  # More is too slow for work that runs all day beside the user's own.


def choose_model(settings: ModelSettings) -> ModelSettings:
    """Fills in what the settings leave open, and changes nothing that they state."""
    if settings.backend == "none" or (settings.backend and settings.name):
        return settings
    installed: list[Installed] | None = None
    if settings.backend != "embedded":
        with suppress(OllamaDownError):
            installed = installed_models(settings.url)
    has_ollama = installed is not None or shutil.which("ollama") is not None
    backend = settings.backend or ("ollama" if has_ollama else "embedded")
    default = EMBEDDED_MODEL if backend == "embedded" else _best_of(installed or [])
    return settings.model_copy(update={"backend": backend, "name": settings.name or default})


def _best_of(installed: list[Installed]) -> str:
    usable = [model for model in installed if model.can_chat and not model.in_cloud and model.size <= _LARGEST_BYTES]
    return max(usable, key=lambda model: model.size).name if usable else DEFAULT_MODEL
