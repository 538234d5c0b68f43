import subprocess
import sys
from datetime import time

import pytest

from connectors.errors import InputError
from guardian.home import Home
from guardian.settings import ModelSettings, load_settings, save_changes, save_model_choice

CHOSEN = ModelSettings(backend="ollama", name="small", url="http://127.0.0.1:11434")


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def load(home, text):
    home.config.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_settings(home)


def test_a_variable_overrides_its_own_setting_only(home, monkeypatch):
    monkeypatch.setenv("GUARDIAN_SCHEDULE__PLAN_AT", "6:15")
    schedule = load(home, '[schedule]\nplan_at = "08:00"\ndigest_at = 21:30:00').schedule

    assert (schedule.plan_at, schedule.digest_at) == (time(6, 15), time(21, 30))


def test_another_backend_for_one_run_does_not_take_the_saved_backends_model(home, monkeypatch):
    monkeypatch.setenv("GUARDIAN_MODEL__BACKEND", "embedded")

    assert load(home, '[model]\nbackend = "ollama"\nname = "small"').model == ModelSettings(backend="embedded")


def test_a_file_saved_by_notepad_is_read(home):
    assert load(home, '\ufefftimezone = "Asia/Tokyo"\r\n').timezone.key == "Asia/Tokyo"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("# Mine\ntimezone = Europe/Lisbon", "not valid TOML.*line 2"),
        ('timezone = "UTC"'.encode("utf-16"), "not UTF-8"),
        ("[schedule]\nsync_secs = 5", "`schedule.sync_secs` is not a setting"),
        ("[shedule]\nenabled = false", "`shedule` is not a setting"),
        ('timezone = "Mars/Olympus"', "`timezone` is wrong.*Europe/Lisbon"),
        ('timezone = "Europe"', "`timezone` is wrong"),
        ("timezone = 2", "`timezone` is wrong"),
        ("[schedule]\ndigest_at = 20", "`schedule.digest_at` is wrong.*07:30"),
        ('[schedule]\ndigest_at = "20"', "`schedule.digest_at` is wrong"),
        ("[schedule]\nsync_seconds = 0", "`schedule.sync_seconds` is wrong"),
        ('model = "small"', "`model` is wrong"),
        ('[model]\nbackend = ["ollama"]', "`model.backend` is wrong"),
    ],
)
def test_a_broken_file_gets_one_message_that_names_the_file_and_the_fault(home, text, said):
    with pytest.raises(InputError, match=said) as raised:
        load(home, text)
    assert str(home.config) in str(raised.value)


@pytest.mark.parametrize(
    ("name", "value"), [("GUARDIAN_FEED__PER_AUTHOR", "many"), ("GUARDIAN_MODEL", "small"), ("GUARDIAN_MODEL", "3")]
)
def test_a_wrong_variable_is_explained(home, monkeypatch, name, value):
    monkeypatch.setenv(name, value)

    with pytest.raises(InputError, match="GUARDIAN_"):
        load(home, '[model]\nbackend = "none"')


def test_a_system_time_zone_with_no_name_asks_for_one(monkeypatch):
    monkeypatch.setenv("TZ", "CET-1CEST")
    script = "from guardian.settings import Home, load_settings; load_settings(Home.locate())"
    # In a process of its own, because the system's zone is looked up once.
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr.splitlines()[-1]

    assert "InputError" in said
    assert 'timezone = "Europe/Lisbon"' in said


@pytest.mark.parametrize(
    "rest",
    ["", "[model]\nallow_remote = true\n[feed]\n", "model.allow_remote = true\n[feed]\n", "model = { name = '' }\n"],
)
def test_the_first_runs_choice_is_saved_beside_the_users_own_lines(home, rest):
    mine = '# My notes\ntimezone = "Asia/Tokyo"  # for now\n'
    before = load(home, mine + rest)
    save_model_choice(home, CHOSEN)

    assert home.config.read_text().startswith(mine)
    assert load_settings(home).model == CHOSEN.model_copy(update={"allow_remote": before.model.allow_remote})


@pytest.mark.parametrize("stated", ['backend = "embedded"', 'name = "mine"'])
def test_a_choice_made_for_one_run_never_replaces_what_the_file_says(home, stated):
    load(home, f"[model]\n{stated}\n")
    save_model_choice(home, CHOSEN)

    assert stated in home.config.read_text()


def test_a_file_linked_from_elsewhere_stays_linked(home, tmp_path):
    (tmp_path / "dotfile").write_text("# Mine\n")
    home.config.symlink_to(tmp_path / "dotfile")
    save_model_choice(home, CHOSEN)

    assert "small" in (tmp_path / "dotfile").read_text()


def test_a_file_that_cannot_be_written_is_explained(home, tmp_path):
    home.config.symlink_to(tmp_path / "unmounted" / "dotfile")

    with pytest.raises(InputError, match="cannot be written"):
        save_model_choice(home, CHOSEN)


def test_a_home_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()

    with pytest.raises(InputError, match="GUARDIAN_HOME"):
        Home(tmp_path / "file").create()


@pytest.mark.parametrize(
    ("variable", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("localhost", "http://localhost:11434"),
        (' "localhost:47413" ', "http://localhost:47413"),
        (":47413", "http://127.0.0.1:47413"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("::", "http://[::1]:11434"),
        ("[::]:47413", "http://[::1]:47413"),
        ("http://0.0.0.0:47413/", "http://127.0.0.1:47413"),
        ("https://box.example/ollama", "https://box.example/ollama"),
    ],
)
def test_ollama_is_looked_for_where_its_own_variable_says(home, monkeypatch, variable, url):
    monkeypatch.setenv("OLLAMA_HOST", variable)

    assert load(home, "").model.url == load(home, '[model]\nbackend = "ollama"').model.url == url
    assert load(home, '[model]\nurl = "localhost:9"').model.url == "http://localhost:9"


def test_ollamas_variable_is_not_written_down_with_other_settings(home, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ":47413")
    save_changes(home, {"model": {"backend": "ollama", "name": "small"}})

    assert "47413" not in home.config.read_text()


@pytest.mark.parametrize("variable", ["my box", "localhost:port", "ftp://box", "http://me:secret@box"])
def test_a_wrong_address_in_ollamas_variable_stops_nothing(home, monkeypatch, variable):
    monkeypatch.setenv("OLLAMA_HOST", variable)

    save_changes(home, {"feed": {"per_author": 9}})
    assert load(home, '[model]\nbackend = "none"').model.url == "http://127.0.0.1:11434"
