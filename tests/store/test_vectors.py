import shutil

import numpy as np
import pytest

from guardian.store.memories import NewMemory
from guardian.store.vectors import DamagedIndexError, VectorIndex
from tests.support.posts import settle

AXES = np.eye(4, dtype=np.float32)


@pytest.fixture
def index(tmp_path):
    index = VectorIndex(tmp_path, "test")
    index.put(["a", "b' OR '1'='1"], AXES[:2])
    return index


def spoil(folder, pattern, content):
    for path in folder.rglob(pattern):
        if path.is_file():
            path.write_bytes(content)


def test_a_vector_stored_again_replaces_the_old_one(index):
    index.put(["a"], AXES[2:3])

    assert index.nearest(AXES[2], 9) == {"a": 1, "b' OR '1'='1": 0}


def test_an_id_is_never_read_as_a_query(index):
    assert list(index.get(["b' OR '1'='1"])) == ["b' OR '1'='1"]


def test_another_embedder_never_sees_these_vectors(index, tmp_path):
    assert VectorIndex(tmp_path, "test").ids() == index.ids() != set()
    assert VectorIndex(tmp_path, "other").ids() == set()


def test_an_erased_vector_is_gone_from_the_disk(index, tmp_path):
    def on_disk():
        return any(secret.tobytes() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())

    secret = np.array([[0.11, 0.23, 0.37, 0.41]], dtype=np.float32)
    index.put(["secret"], secret)
    assert on_disk()
    index.erase(["secret"])

    assert not on_disk()
    assert len(index.ids()) == 2


def test_an_index_that_was_emptied_fills_again(index):
    index.erase(index.ids())
    assert (index.get(["a"]), index.nearest(AXES[0], 9)) == ({}, {})
    index.put(["c"], AXES[:1])

    assert index.ids() == {"c"}


def test_a_damaged_index_says_how_to_rebuild_it(index, tmp_path):
    spoil(tmp_path / "vectors", "*", b"junk")

    with pytest.raises(DamagedIndexError, match="guardian reindex"):
        index.get(["a"])


@pytest.mark.parametrize(
    "damage",
    [
        shutil.rmtree,
        lambda folder: spoil(folder, "*", b"junk" * 99),
        lambda folder: spoil(folder, "*.manifest", b""),
        lambda folder: spoil(folder, "*.lance", b""),
    ],
    ids=["deleted", "overwritten", "no manifest", "no data"],
)
def test_a_lost_or_damaged_memory_index_is_rebuilt_from_the_record(app, open_app, now, damage):
    [memory] = app.memory.add([NewMemory(kind="note", text="I keep bees", at=now())])
    settle(app)
    damage(app.home.data / "vectors")

    restarted = open_app()
    restarted.store.work.add("check_index")
    settle(restarted)

    assert VectorIndex(app.home.data, "memories-memory-words").ids() == {memory.id}
