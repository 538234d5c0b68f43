import pytest
from fastapi.testclient import TestClient

from guardian.web.access import Access
from guardian.web.application import create_application
from tests.support.processes import wait_for
from tests.support.towns import Actor


class Visiting:
    def __init__(self, app):
        self.app = app
        application = create_application(app, Access("token", app.home))
        self.api = TestClient(application, "http://127.0.0.1/api/v1", headers={"Authorization": "Bearer token"})

    def begin(self, route="towns", **asked):
        answer = self.api.post(route, json=asked if "toml" in asked else {"scenario": "party"} | asked)
        assert answer.status_code == 202, answer.text
        return answer.json()["id"]

    def settled(self, town):
        wait_for(lambda: self.api.get(f"towns/{town}/progress").json()["state"] != "running")
        return self.api.get(f"towns/{town}").json()

    def lived(self, route="towns", **asked):
        town = self.settled(self.begin(route, **asked))
        assert town["state"] == "done", town["progress"]["problem"]
        return town

    def chronicle(self, town, run=0):
        return self.api.get(f"towns/{town['id']}/runs/{run}").json()["chronicle"]

    def visit(self, town, kind, resident, words, **more):
        return self.api.post(
            f"towns/{town['id']}/visits", json={"kind": kind, "resident": resident, "words": words} | more
        )


@pytest.fixture
def model():
    return Actor()


@pytest.fixture
def open_towns(open_app):
    return lambda **options: Visiting(open_app(**options))


@pytest.fixture
def towns(open_towns):
    return open_towns()
