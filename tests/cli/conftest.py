import pytest

from tests.support.processes import Installation, mastodon_mock


@pytest.fixture
def guardian(tmp_path):
    """With no model at all, so that it starts quickly."""
    return Installation(tmp_path / "home").without_models()


@pytest.fixture(scope="session")
def mastodon(tmp_path_factory):
    with mastodon_mock(tmp_path_factory.mktemp("mastodon")) as mock:
        yield mock
