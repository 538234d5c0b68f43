"""Vectors in LanceDB: ids and numbers, no text. The record can rebuild all of it."""

import re
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from connectors.errors import UnavailableError
from guardian.models.types import Floats

_MERGE_AT_FRAGMENTS = 32


class VectorIndex:
    """One embedder's vectors. Another embedder's name gives another, empty, index."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder = folder / "vectors" / re.sub(r"[^A-Za-z0-9.]+", "-", name)
        # Readers hold it too, because a clean-up removes files from under them.
        self._lock_path = folder / "locks" / f"{self._folder.name}.lock"

    def put(self, ids: Sequence[str], vectors: Floats) -> None:
        import pyarrow as pa

        batch = pa.table({"id": ids, "vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])})
        with self._table() as table:
            if table is None:
                self._connect().create_table("vectors", batch)
                return
            table.merge_insert("id").when_matched_update_all().when_not_matched_insert_all().execute(batch)
            if table.stats()["fragment_stats"]["num_small_fragments"] >= _MERGE_AT_FRAGMENTS:
                table.optimize(cleanup_older_than=timedelta(0))

    def get(self, ids: Collection[str]) -> dict[str, Floats]:
        with self._table() as table:
            if table is None or not ids:
                return {}
            found = table.search().where(_among(ids)).limit(None).to_arrow()
        if not len(found):
            return {}
        vectors = found["vector"].combine_chunks().flatten().to_numpy().reshape(len(found), -1)
        return dict(zip(found["id"].to_pylist(), vectors, strict=True))

    def nearest(self, vector: Floats, limit: int) -> dict[str, float]:
        """Cosines by id."""
        with self._table() as table:
            if table is None:
                return {}
            found = table.search(vector).distance_type("dot").select(["id", "_distance"]).limit(limit).to_arrow()
        return dict(zip(found["id"].to_pylist(), (1 - np.asarray(found["_distance"])).tolist(), strict=True))

    def ids(self) -> set[str]:
        with self._table() as table:
            return (
                set(table.search().select(["id"]).limit(None).to_arrow()["id"].to_pylist())
                if table is not None
                else set()
            )

    def erase(self, ids: Collection[str]) -> None:
        """Rewrites the table, because a deleted row's bytes can outlive a clean-up."""
        with self._table() as table:
            if table is None or not ids:
                return
            kept = table.search().where(~_among(ids)).limit(None).to_arrow()
            self._remove_files()
            self._connect().create_table("vectors", kept)

    def clear(self) -> None:
        with FileLock(self._lock_path):
            self._remove_files()

    @contextmanager
    def _table(self) -> Iterator[Any]:
        """None while nothing is stored."""
        with FileLock(self._lock_path):
            try:
                # Opened anew each time: another process may have rewritten it.
                yield self._connect().open_table("vectors") if any(self._folder.glob("*.lance")) else None
            except (OSError, RuntimeError, ValueError) as error:
                raise DamagedIndexError(self._folder) from error

    def _remove_files(self) -> None:
        if self._folder.exists():
            shutil.rmtree(self._folder)

    def _connect(self) -> Any:
        import lancedb

        self._folder.parent.mkdir(mode=0o700, exist_ok=True)
        return lancedb.connect(self._folder)


class DamagedIndexError(UnavailableError):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            cause=f"The index in {folder} cannot be read or written.",
            fix="Check the free disk space, then run `guardian reindex`. Nothing is lost.",
        )


def _among(ids: Collection[str]) -> Any:
    from lancedb.expr import col

    return col("id").isin(list(ids))
