import pytest
from fastapi.testclient import TestClient

from guardian.web.access import Access
from guardian.web.application import create_application


@pytest.fixture
def token():
    return "the-api-token"


@pytest.fixture
def application(app, token, now):
    return create_application(app, Access(token, app.home, now))


@pytest.fixture
def stranger(application):
    """Has no token and no cookie."""
    return TestClient(application, base_url="http://127.0.0.1", raise_server_exceptions=False)


@pytest.fixture
def browser(application, token):
    return TestClient(application, base_url="http://127.0.0.1", headers={"Authorization": f"Bearer {token}"})


@pytest.fixture
def api(application, token):
    return TestClient(application, base_url="http://127.0.0.1/api/v1", headers={"Authorization": f"Bearer {token}"})


@pytest.fixture
def routes(application):
    """The method, path and description of each route in the schema."""
    paths = application.openapi()["paths"]
    return [(method.upper(), path, route) for path in paths for method, route in paths[path].items()]
