import threading
import tomllib
from contextlib import suppress

import pytest

from connectors.errors import InputError
from guardian.settings import load_settings, save_changes
from tests.support.days import days_pass
from tests.support.model_servers import OllamaStub, closed_port
from tests.support.posts import receive
from tests.web.test_odd_input import ODD_VALUES

MINE = '# Mine\n[model]\nbackend = "none"  # Quiet, please\n\n[feed]\nper_author = 2  # Enough\n'


@pytest.fixture(autouse=True)
def config(app, monkeypatch):
    with closed_port() as url:
        monkeypatch.setenv("GUARDIAN_MODEL__URL", url)
        app.home.config.write_text(MINE)
        yield app.home.config


@pytest.fixture
def app(open_app):
    with closed_port() as url:
        yield open_app(model={"url": url})


def test_a_change_is_in_force_at_once_with_the_same_models_and_the_comments_stay(app, application, api, config):
    changes = {"timezone": "Asia/Tokyo", "feed": {"per_author": "5"}, "schedule": {"plan_at": "6:15"}}
    answer = api.patch("settings", json=changes).json()
    reopened = application.state.running.app

    assert answer == api.get("settings").json()
    assert (answer["settings"]["feed"]["per_author"], answer["settings"]["schedule"]["plan_at"]) == (5, "06:15")
    assert (reopened.clock.local().hour, reopened.models is app.models) == (18, True)
    assert [each for each in ("# Mine", "# Quiet, please", "= 5  # Enough") if each not in config.read_text()] == []


def test_null_brings_a_default_back(api, config):
    assert api.patch("settings", json={"feed": {"per_author": None}}).json()["settings"]["feed"]["per_author"] == 3
    assert "per_author" not in config.read_text()


@pytest.mark.parametrize(
    "written", ['model.backend = "none"\nfeed.per_author = 2', 'model = {backend = "none"}\nfeed = {per_author = 2}']
)
def test_a_file_in_another_style_of_toml_takes_changes(api, config, written):
    config.write_text(written)
    api.patch("settings", json={"timezone": "UTC", "feed": {"pictures": False}, "care": {"nudges": False}})

    assert tomllib.loads(config.read_text()) == {
        "timezone": "UTC",
        "model": {"backend": "none"},
        "feed": {"per_author": 2, "pictures": False},
        "care": {"nudges": False},
    }


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"feed": {"pictures": False, "per_author": 0}}, "`feed.per_author` is wrong"),
        ({"feed": {"per_autor": 2}}, "`feed.per_autor` is not a setting"),
        ({"feed": {"per_autor": None}}, "`feed.per_autor` is not a setting"),
        ({"_env_file": "x"}, "`_env_file` is not a setting"),
        ({"timezone": "Mars/Olympus"}, "Europe/Lisbon"),
        ({"web": {"public_url": "https://example.net/guardian"}}, "no path"),
        ({"web": {"allowed_hosts": ["*.example.net"]}}, "`web.allowed_hosts` is wrong"),
        ({"model": {"url": "ftp://x"}}, "`model.url` is wrong"),
    ],
)
def test_a_wrong_change_is_named_and_nothing_is_saved(api, config, changes, said):
    answer = api.patch("settings", json=changes)

    assert (answer.status_code, said in answer.json()["detail"]) == (422, True), answer.text
    assert config.read_text() == MINE


def test_no_odd_value_is_a_crash_or_spoils_the_file(app):
    keys = [("timezone",), ("feed",), ("feed", "per_author"), ("schedule", "sync_seconds"), ("schedule", "plan_at")]
    keys += [("model", "name"), ("web", "public_url"), ("web", "allowed_hosts"), ("web", "\ud800")]
    for *section, key in keys:
        for odd in [*ODD_VALUES, "\x1b", "../../etc", 'a"\\b']:
            changes = {section[0]: {key: odd}} if section else {key: odd}
            with suppress(InputError):
                save_changes(app.home, changes)
            assert load_settings(app.home).model.backend == "none"


def test_a_variable_is_named_and_still_wins(api, config, monkeypatch):
    monkeypatch.setenv("GUARDIAN_FEED__PER_AUTHOR", "9")
    answer = api.patch("settings", json={"feed": {"per_author": 4}}).json()

    assert answer["overridden"]["feed.per_author"] == "GUARDIAN_FEED__PER_AUTHOR"
    assert (answer["settings"]["feed"]["per_author"], "per_author = 4" in config.read_text()) == (9, True)


def test_ollamas_chat_models_are_listed_and_another_backend_gets_a_model_of_its_own(api, monkeypatch):
    assert api.get("settings").json()["ollama_models"] is None
    with OllamaStub("small", "nomic-embed-text", "big:cloud") as ollama:
        monkeypatch.setenv("GUARDIAN_MODEL__URL", ollama.url)
        answer = api.patch("settings", json={"model": {"backend": "ollama"}}).json()
        embedded = api.patch("settings", json={"model": {"backend": "embedded"}}).json()

    assert answer["ollama_models"] == [answer["settings"]["model"]["name"]]
    assert embedded["settings"]["model"]["name"].startswith("HuggingFaceTB/")


def test_a_request_that_is_under_way_finishes(app, api, monkeypatch):
    begun, changed, answers, status = threading.Event(), threading.Event(), [], app.status
    monkeypatch.setattr(app, "status", lambda: (begun.set(), changed.wait(), status())[-1])
    waiting = threading.Thread(target=lambda: answers.append(api.get("status")))
    waiting.start()
    begun.wait()
    assert api.put("demo", json={"enabled": True}).json()["demo"] is True
    changed.set()
    waiting.join()

    assert answers[0].json()["demo"] is False


def test_the_demo_keeps_apart_from_the_users_data_even_in_the_middle_of_a_command(api):
    note = {"memories": [{"text": "I moved house"}]}
    api.post("memories", json=note)
    api.put("demo", json={"enabled": True})
    assert api.post("memories", json=note, headers={"X-Guardian-Demo": "False"}).status_code == 409
    assert "I moved house" not in api.get("memories").text
    assert api.put("demo", json={"enabled": False}).json()["account"] is None
    assert "I moved house" in api.get("memories").text


@pytest.mark.parametrize(
    ("changes", "kept"),
    [
        ({"timezone": "europe/lisbon"}, {"timezone": "Europe/Lisbon"}),
        ({"timezone": " America/New York"}, {"timezone": "America/New_York"}),
        ({"model": {"url": "localhost:47413"}}, {"model": {"url": "http://localhost:47413"}}),
    ],
)
def test_a_setting_is_taken_as_people_type_it(app, config, changes, kept):
    config.write_text("")
    save_changes(app.home, changes)

    assert tomllib.loads(config.read_text()) == kept


def test_a_yes_holds_for_the_count_that_was_shown_and_a_program_is_not_asked(app, api, config, now):
    def shorten(**headers):
        return api.patch("settings", json={"feed": {"keep_days": 1}}, headers=headers)

    receive(app, "Herons")
    days_pass(app, now, 1.5)
    receive(app, "Soup")
    asked = shorten(**{"X-Guardian-Yes": ""})
    days_pass(app, now, 1.5)
    again = shorten(**{"X-Guardian-Yes": asked.headers["X-Guardian-Yes"]})

    assert ("1 older post " in asked.json()["question"], "2 older posts" in again.json()["question"]) == (True, True)
    assert config.read_text() == MINE
    assert shorten().json()["settings"]["feed"]["keep_days"] == 1
