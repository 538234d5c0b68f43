"""The one run that is shipped. It becomes a town like any other when it is first opened."""

import gzip
from importlib.resources import files

from pydantic import BaseModel

from guardian.store.outputs import Output
from guardian.town.chronicle import Chronicle
from guardian.town.folder import TownFolder
from guardian.town.study import Progress, Study

RECORDING = "recording"
FILE = files(__package__).joinpath("recording.json.gz")


class _Recording(BaseModel):
    study: Study
    progress: Progress
    chronicle: Chronicle
    log: list[Output]


def packed(folder: TownFolder) -> bytes:
    outputs = folder.log.outputs
    [chronicle], log = folder.chronicles(), outputs.newest(outputs.verify().entries)[::-1]
    recording = _Recording(study=folder.study(), progress=folder.progress(), chronicle=chronicle, log=log)
    return gzip.compress(recording.model_dump_json().encode(), mtime=0)


def unpack_into(folder: TownFolder) -> None:
    """The folder is empty, so the log's entries get the ids that they had."""
    recording = _Recording.model_validate_json(gzip.decompress(FILE.read_bytes()))
    with folder.log.db.transaction():
        for each in recording.log:
            details = {"flag": each.flag, "digest": each.digest, "replaces": each.replaces}
            folder.log.outputs.append(
                each.text, purpose=each.purpose, model=each.model, inputs=each.inputs, now=each.at, **details
            )
    folder.save_chronicle(0, recording.chronicle)
    folder.create(recording.study, recording.progress.model_copy(update={"is_recorded": True}))
