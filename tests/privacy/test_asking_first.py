import io
import sys

import pytest

from connectors.errors import GuardianError
from guardian.cli.client import Client
from tests.memory.test_forgetting import reflection
from tests.support.notes import note


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture
def told(app):
    [told] = note(app, "I have lupus.")
    reflection(app, "Your health matters.", told)
    return told


def command(api, monkeypatch, stdin):
    monkeypatch.setattr(sys, "stdin", stdin)
    api.headers["Content-Type"] = "application/json"
    return Client(api, None)


def test_at_a_terminal_forgetting_says_how_much_and_waits_for_a_yes(app, api, told, monkeypatch, capsys):
    client = command(api, monkeypatch, Terminal(io.BytesIO(b"thanks\ny\n")))
    with pytest.raises(GuardianError, match="Nothing was changed"):
        client.call("DELETE", "memories", told.id)
    assert "1 memory of yours, 1 memory that Guardian wrote and 1 text in the log" in capsys.readouterr().err
    assert app.store.memories.count() == 2

    client.call("DELETE", "memories", told.id)
    assert app.store.memories.count() == 0


def test_a_script_is_not_asked_and_can_look_first(app, api, told, monkeypatch):
    client = command(api, monkeypatch, io.TextIOWrapper(io.BytesIO()))
    assert client.call("GET", "memories", told.id, "loss") == {"told": 1, "written": 1, "logged": 1}
    client.call("DELETE", "memories", told.id)
    assert app.store.memories.count() == 0


@pytest.mark.parametrize(
    ("route", "text", "asks"),
    [
        ("PATCH /memories/1", "I have a cold.", True),
        ("PATCH /memories/1", "I have Lupus!", False),
        ("POST /reflections/2/reject", None, True),
        ("PUT /beliefs/biography", "I teach.", True),
        ("PUT /beliefs/biography", "I teach. I sing. I run.", False),
    ],
)
def test_a_change_asks_only_if_it_would_delete_something(app, api, told, route, text, asks):
    app.memory.biography.write("I teach. I sing.")
    before = app.memory.newest(9)
    answer = api.request(*route.split(), json=text and {"text": text}, headers={"X-Guardian-Yes": ""})
    assert (answer.status_code, app.memory.newest(9) == before) == ((202, True) if asks else (200, False))
