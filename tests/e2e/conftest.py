import os

import pytest

from guardian.models.ollama_catalog import OllamaDownError, installed_models
from tests.support.processes import Installation, mastodon_mock

MODEL = "smollm2:135m"


@pytest.fixture(scope="session")
def ollama_url(missing):
    url = os.environ.get("TEST_OLLAMA_URL", "http://127.0.0.1:11434")
    try:
        names = [model.name for model in installed_models(url)]
    except OllamaDownError:
        missing(f"needs Ollama at {url}, or at TEST_OLLAMA_URL")
    if MODEL not in names:
        missing(f"needs `ollama pull {MODEL}`")
    return url


@pytest.fixture
def mastodon(tmp_path):
    with mastodon_mock(tmp_path) as mock:
        yield mock


@pytest.fixture
def guardian(ollama_url, tmp_path):
    return Installation(tmp_path / "home", model__backend="ollama", model__name=MODEL, model__url=ollama_url)
