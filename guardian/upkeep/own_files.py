"""What becomes of an archive's settings and persona in the folder that it is restored to."""

import tomllib
from collections.abc import Iterator, Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit

from connectors.errors import GuardianError
from guardian.addresses import ollama_url
from guardian.home import Home, read_text
from guardian.models.ollama_catalog import is_remote
from guardian.settings import is_chosen_automatically, read_changes
from guardian.upkeep.archive import CONFIG, PERSONA

_WHICH_MODEL = ("backend", "name")


def files_to_write(home: Home, files: dict[str, bytes], notes: list[str]) -> dict[Path, bytes]:
    to_write = {}
    if PERSONA in files:
        to_write[home.persona] = files[PERSONA]
        if home.persona.exists() and (former := home.persona.read_bytes()) != files[PERSONA]:
            to_write[home.persona.with_name("persona-before-restore.md")] = former
    if CONFIG in files and not home.demo:
        try:
            to_write[home.config] = _merged_settings(home, files[CONFIG].decode("utf-8-sig"), notes).encode()
        except (ValueError, RecursionError, GuardianError):
            notes.append("The settings were not restored, because their file has a fault, here or in the archive.")
    return to_write


def _merged_settings(home: Home, text: str, notes: list[str]) -> str:
    """The archive's, under those that the user has stated here. No archive turns on a remote model or a push."""
    document, here = tomlkit.parse(text), tomllib.loads(read_text(home.config)) if home.config.exists() else {}
    read_changes(here)  # A fault on either side stops it.
    model, own_model = read_changes(tomllib.loads(text)).model, here.get("model", {})
    url = model.url if "url" in model.model_fields_set else ollama_url("")  # Not this computer's OLLAMA_HOST.
    if model.allow_remote or is_remote(model.name, url):
        del document["model"]
        notes.append("The archive names a remote language model, which was left out. To use it, set it in Settings.")
    elif model.backend and is_chosen_automatically(home):
        former = [own_model.pop(key, "") for key in _WHICH_MODEL]
        if former != [model.backend, model.name]:
            notes.append(f"The archive's choice of language model is back, in place of {former[1]}.")
    elif any(key in own_model and own_model[key] != getattr(model, key) for key in _WHICH_MODEL):
        for key in set(_WHICH_MODEL) - own_model.keys():  # One only makes sense with the other.
            document.get("model", {}).pop(key, None)
    if document.get("reminders", {}).pop("push_url", None) and not here.get("reminders", {}).get("push_url"):
        notes.append("The archive names a push service, which was left out. To use it, set it in Settings.")
    if overruled := list(_overlay(document, here)):
        notes.append(f"These stay as you had set them here, and differ in the archive: {', '.join(overruled)}.")
    return tomlkit.dumps(document)


def _overlay(table: MutableMapping[str, Any], own: Mapping[str, Any], section: str = "") -> Iterator[str]:
    """Yields each setting that it changes."""
    for name, value in own.items():
        if isinstance(value, dict):
            yield from _overlay(table.setdefault(name, tomlkit.table()), value, f"{name}.")
            continue
        if table.get(name, value) != value:
            yield section + name
        table[name] = value
