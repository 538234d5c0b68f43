"""Reads the words in a picture, by the PaddleOCR models that come inside the rapidocr package."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from guardian.models.loading import IDLE_SECONDS, LazyModel
from guardian.models.types import Pixels
from policies.disclosure import Disclosure

PICTURE_READER = "PP-OCRv6-small"
READ_BY_AI = Disclosure(PICTURE_READER, notice="Read from a picture by an AI. It can be wrong.")
_SURE = 0.8  # A script that it cannot read comes out as letters that it is unsure of.
_MOST_LINES = 200
_MARGIN = 16  # Letters at the very edge are missed, and a sliver cannot be read at all.


class RapidReader:
    name = PICTURE_READER

    def __init__(self) -> None:
        self._model = LazyModel(self.name, lambda _: Path(str(files("rapidocr"))) / "models", _load, IDLE_SECONDS)

    def lines_in(self, picture: Pixels) -> list[str]:
        blue_first = np.pad(picture[..., ::-1], [(_MARGIN, _MARGIN), (_MARGIN, _MARGIN), (0, 0)], mode="edge")
        with self._model.use() as read:
            return list(read(blue_first).txts or ())


def _load(folder: str) -> Any:
    """Each file is named, since the library would download one that it had to choose and did not find."""
    import onnxruntime
    from rapidocr import RapidOCR

    onnxruntime.disable_telemetry_events()
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.text_score": _SURE,
            "Global.use_cls": False,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "Det.model_path": f"{folder}/PP-OCRv6_det_small.onnx",
            "Det.limit_type": "max",  # Or a small picture is enlarged, at many times the cost.
            "Det.max_candidates": _MOST_LINES,
            "Rec.model_path": f"{folder}/PP-OCRv6_rec_small.onnx",
            "Rec.rec_batch_num": 1,  # A batch is padded to its longest line.
        }
    )
