import json
import shutil
from types import SimpleNamespace

import pytest

from guardian.home import write_private
from guardian.upkeep.doctor import examine
from tests.support.mastodon_stub import TOKEN, Answer, MastodonStub, closed_port
from tests.support.processes import Installation

NO_MODEL = {"model": {"backend": "none"}}


@pytest.fixture
def app(open_app, real_models):
    real_models.fetch()
    return open_app(**NO_MODEL)


def failures(app):
    report = examine(app.home, app)
    failed = {check.name: check.detail for check in report.checks if check.state == "failed"}
    assert report.ok == (not failed)
    return failed


def test_a_healthy_guardian_passes_every_check(lived_in, api_of):
    report = api_of(lived_in).get("doctor").json()
    assert report["ok"]
    assert {"account", "models", "disk", "index", "schedule", "log"} <= {check["name"] for check in report["checks"]}


def test_a_revoked_token_is_found_and_not_shown(app):
    with MastodonStub() as server:
        app.accounts.connect(server.url, TOKEN)
        assert failures(app) == {}
        server.answers["/api/v1/accounts/verify_credentials"] = Answer(401)
        assert "guardian login" in failures(app)["account"]
        assert TOKEN not in str(examine(app.home, app))


def test_a_changed_log_a_lost_index_and_a_full_disk_are_each_found(lived_in, monkeypatch):
    with lived_in.store.db.transaction():
        for (trigger,) in lived_in.store.db.rows("SELECT name FROM sqlite_schema WHERE type = 'trigger'"):
            lived_in.store.db.rows(f"DROP TRIGGER {trigger}")
        lived_in.store.db.rows("UPDATE outputs SET text = 'Never said' WHERE id = 1")
    shutil.rmtree(lived_in.home.data / "vectors")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))

    found = failures(lived_in)
    assert found.keys() == {"log", "index", "disk"}
    assert "guardian reindex" in found["index"]


def test_a_persona_that_would_stop_every_chat_is_found(app):
    app.home.persona.write_text("Be brief.", encoding="utf-16")
    assert "UTF-8" in failures(app)["persona"]


def test_an_ollama_that_is_down_or_remote_is_found(open_app):
    down = open_app(model={"backend": "ollama", "name": "small", "url": closed_port()})
    assert "ollama serve" in failures(down)["language model"]
    cloud = open_app(model={"backend": "ollama", "name": "big:cloud", "url": closed_port()})
    assert "allow_remote" in failures(cloud)["language model"]


def test_a_wrong_address_in_ollamas_variable_is_found(open_app, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "my box")
    app = open_app(model={"backend": "ollama", "name": "small"})
    assert "OLLAMA_HOST is no address" in failures(app)["language model"]


def test_a_schedule_that_has_stopped_is_found(app, now):
    with MastodonStub() as server, app.home.lock("serve"):
        write_private(app.home.server_address, server.url)
        app.accounts.connect(server.url, TOKEN)
        app.syncer.sync()
        assert failures(app) == {}
        now.advance(hours=1)
        assert "No sync has begun" in failures(app)["schedule"]


def test_the_command_names_broken_settings_a_broken_database_and_absent_models(tmp_path):
    guardian = Installation(tmp_path / "home").without_models()
    guardian.home.mkdir()
    (guardian.home / "config.toml").write_text("not toml")
    (guardian.home / "guardian.db").write_text("Not a database. " * 100)

    done = guardian.run("doctor", "--json")
    failed = {check["name"] for check in json.loads(done.stdout)["checks"] if check["state"] == "failed"}
    assert (done.returncode, done.stderr, failed) == (1, "", {"settings", "database", "models"})
