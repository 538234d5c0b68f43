import pytest
from fastapi.testclient import TestClient

from guardian.app import Guardian
from guardian.home import Home
from guardian.web.access import Access
from guardian.web.application import create_application
from tests.support.lived_in import live_in


@pytest.fixture
def lived_in(app):
    live_in(app)
    return app


@pytest.fixture
def elsewhere(app, tmp_path):
    """A new Guardian, as on another computer."""
    return Guardian(Home(tmp_path / "elsewhere"), app.settings, app.models, app.clock)


@pytest.fixture
def api_of():
    def client(app):
        application = create_application(app, Access("token", app.home))
        return TestClient(application, base_url="http://127.0.0.1/api/v1", headers={"Authorization": "Bearer token"})

    return client
