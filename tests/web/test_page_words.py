"""A page speaks to someone who is not at a terminal."""

import ast
import re
from pathlib import Path

import pytest

from guardian.settings import Preferences
from guardian.web.wording import SETTING_LABELS, in_page_words

ROOT = Path(__file__).parents[2]
FROM_A_PAGE = {"X-Guardian-Page": "none"}
# What these say is met at a terminal alone: Guardian does not start, or only a command can ask it.
AT_THE_TERMINAL = ("guardian/cli/", "guardian/settings.py", "guardian/home.py", "guardian/web/server.py")
AT_THE_TERMINAL += ("guardian/upkeep/service.py", "guardian/upkeep/archive.py", "guardian/web/running.py")
NOT_FOR_A_PAGE = r"`guardian |config\.toml|GUARDIAN_|(?<!\w)--[a-z]|\b(model|feed|web|memory)\.[a-z_]+\b"


def fixes_in_the_source():
    for path in [path for package in ("guardian", "connectors") for path in (ROOT / package).rglob("*.py")]:
        name = path.relative_to(ROOT).as_posix()
        for node in [] if name.startswith(AT_THE_TERMINAL) else ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.keyword) and node.arg in ("cause", "fix"):
                texts = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
                yield name, "".join(text for text in texts if isinstance(text, str))


def test_no_error_that_a_page_can_show_sends_its_reader_to_a_terminal_or_a_file():
    said = [(name, in_page_words(text)) for name, text in fixes_in_the_source()]

    assert len(said) > 100
    assert [(name, text) for name, text in said if re.search(NOT_FOR_A_PAGE, text)] == []


def test_every_setting_has_a_label():
    sections = Preferences(timezone="UTC").model_dump(exclude={"timezone"})
    assert set(SETTING_LABELS) == {"timezone"} | {f"{name}.{key}" for name in sections for key in sections[name]}


@pytest.mark.parametrize(
    ("message", "on_a_page"),
    [
        ("It ended. Sign in, in Settings or with `guardian login a.example`.", "It ended. Sign in, in Settings."),
        ("It broke. Run `guardian login a.example. b`. Nothing is lost.", "It broke. Nothing is lost."),
        ("Version 1.2 is slow. Change model.name in Settings.", "Version 1.2 is slow. Change “Model” in Settings."),
    ],
)
def test_a_message_keeps_all_but_its_commands(message, on_a_page):
    assert in_page_words(message) == on_a_page


def test_a_form_is_told_the_field_and_a_program_the_whole_sentence(api):
    body = {"statement": "No football", "exceptions": list("abcdef")}

    assert api.post("values", json=body, headers=FROM_A_PAGE).json() == {
        "detail": "Give at most 5, not 6.",
        "field": "exceptions",
    }
    assert api.post("values", json=body).json()["detail"].startswith("`exceptions` is wrong: give at most 5, not 6.")


def test_a_page_is_told_of_no_id_header_or_parameter(api, browser, stranger):
    assert api.delete("values/9", headers=FROM_A_PAGE).json()["detail"].startswith("That is no longer here.")
    assert "not signed in" in stranger.post("/api/v1/sync", json={}, headers=FROM_A_PAGE).json()["detail"]
    assert "a part of this page" in browser.get("/feed?show=odd").text
