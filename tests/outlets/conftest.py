import pytest

from tests.support.mastodon_stub import MastodonStub
from tests.web.conftest import api, application, browser, stranger, token  # noqa: F401


@pytest.fixture
def server():
    with MastodonStub() as stub:
        stub.scopes = ["read", "write:filters"]
        yield stub
