import os
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import settings

from guardian.app import Guardian
from guardian.clock import Clock
from guardian.home import Home
from guardian.models.kit import ModelKit
from guardian.settings import Settings
from guardian.understanding.wishes import read_wishes
from tests.support.fakes import MovableTime, ScriptedModel, WordEmbedder, WordEntailer, WordReranker
from tests.support.talk import understood

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


def pytest_addoption(parser):
    parser.addoption("--require-services", action="store_true", help="fail, not skip, without Ollama or Chromium")


@pytest.fixture(scope="session")
def missing(request):
    """Call it with what a test needs and cannot find."""
    return pytest.fail if request.config.getoption("--require-services") else pytest.skip


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the test data in ../shared/data")
    return SHARED_DATA


@pytest.fixture(autouse=True)
def _away_from_real_data(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith(("GUARDIAN_", "OLLAMA_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GUARDIAN_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def real_models():
    return ModelKit.standard()


@pytest.fixture(scope="session")
def embedder(real_models):
    return real_models.posts


@pytest.fixture
def now():
    return MovableTime()


@pytest.fixture
def model():
    return ScriptedModel()


@pytest.fixture
def eyes():
    """Tests of pictures put stand-ins here."""


@pytest.fixture
def open_app(tmp_path, now, model, eyes, embedder, monkeypatch):
    """Opens a Guardian on real SQLite and LanceDB. A second call is a restart.

    Its small models go by shared words unless `models` is given. Sentences are always read with the real embedder.
    """
    monkeypatch.setattr(
        "guardian.feed.values.read_wishes",
        lambda text, **given: read_wishes(text, **given | {"embedder": embedder}),
    )

    monkeypatch.setattr("guardian.companion.listening.read_message", lambda text, _: understood(text, embedder))

    def open_(*, models=None, demo=False, zone="UTC", **sections):
        kit = models or ModelKit(
            WordEmbedder("post-words"),
            WordEmbedder("memory-words"),
            WordEntailer(),
            chat=model,
            reranker=WordReranker(),
            eyes=eyes,
        )
        chosen = Settings(timezone=zone, **sections)
        return Guardian(Home(tmp_path / "home", demo), chosen, kit, Clock(ZoneInfo(zone), now))

    return open_


@pytest.fixture
def app(open_app):
    return open_app()
