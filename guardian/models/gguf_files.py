"""From the embedded model's name to the GGUF file that holds it.

A name is a file or a folder, a repository of GGUF files with an optional `:QUANTISATION`, or one of safetensors.
"""

import hashlib
from pathlib import Path

from filelock import FileLock

from connectors.errors import UnavailableError
from guardian.models.downloads import Downloads, on_disk, own_path
from guardian.models.quantising import quantise, settings_in

_USUAL_QUANTISATION = "Q4_K_M"
_SETTINGS = ("config.json",)


def gguf_on_disk(name: str) -> Path | None:
    if (own := own_path(name)) and (ready := own if own.is_file() else _model_among(own, "*.gguf")):
        return ready
    if listed := _listed_as(name):
        folder = on_disk(listed[0], [listed[1]])
        return folder and _model_among(folder, listed[1])
    folder = on_disk(name, _SETTINGS)
    return made if folder and (made := _made_from(folder)).exists() else None


def fetch_gguf(name: str, downloads: Downloads) -> Path:
    if found := gguf_on_disk(name):
        return found
    if listed := _listed_as(name):
        if found := _model_among(downloads.folder_of(listed[0], [listed[1]]), listed[1]):
            return found
        raise UnavailableError(
            cause=f"{listed[0]} has no GGUF file of that quantisation.",
            fix=f"Name one that it has, as in {listed[0]}:Q8_0.",
        )
    config = settings_in(downloads.folder_of(name, _SETTINGS), name)
    folder = downloads.folder_of(name)
    target = _made_from(folder)
    draft = target.with_suffix(".unfinished")
    try:
        with downloads.track(name, "Quantising") as report, FileLock(target.with_suffix(".lock")):
            if not target.exists():  # Another Guardian may have made it meanwhile.
                try:
                    quantise(folder, config, draft, report)
                    draft.replace(target)
                finally:
                    draft.unlink(missing_ok=True)
    except Exception as error:  # Each file format has its own error types.
        raise UnavailableError(
            cause=f"The model in {folder} could not be quantised ({str(error)[:200]}).",
            fix="Check the free disk space. Delete a damaged download to fetch it anew.",
        ) from error
    return target


def _listed_as(name: str) -> tuple[str, str] | None:
    """The repository and its file's pattern, if the name is that of GGUF files."""
    repository, _, wanted = name.partition(":")
    if own_path(name) or not (wanted or repository.lower().endswith("-gguf")):
        return None
    letters = (f"[{each.lower()}{each.upper()}]" for each in wanted or _USUAL_QUANTISATION)
    return repository, f"*[-._]{''.join(letters)}.gguf"


def _model_among(folder: Path, pattern: str) -> Path | None:
    return min((file for file in folder.glob(pattern) if "mmproj" not in file.name), default=None)


def _made_from(folder: Path) -> Path:
    """Hugging Face's cache names a folder after its commit. One of the user's own can change under its name."""
    from huggingface_hub import cached_assets_path

    source = folder.name
    if folder.parent.name != "snapshots":
        files = [(str(file.resolve()), file.stat().st_mtime_ns) for file in sorted(folder.glob("*.safetensors"))]
        source = hashlib.sha1(repr(files).encode()).hexdigest()
    return cached_assets_path("guardian", "quantised") / f"{source}.gguf"
