import pytest

from connectors.errors import InputError
from tests.support.notes import note
from tests.support.talk import say, words

ANSWERS = {
    "about": "i teach chemistry in Leeds",
    "more": "herons",
    "less": "I'm sick of politics",
    "wish": "To read poetry",
}


def test_the_answers_become_values_and_a_biography_and_nothing_is_kept_until_confirmed(app):
    draft = app.acquaintance.draft(ANSWERS)
    assert [(each.statement, each.meaning.split()[0]) for each in draft.values][:2] == [
        ("More herons", "Raises"),
        ("I'm sick of politics", "Folds"),
    ]
    assert draft.biography == (
        "I teach chemistry in Leeds. What I want of my feed: More herons; I'm sick of politics. "
        "I wish I wanted to read poetry."
    )
    assert (app.values.all(), app.memory.newest(9), app.acquaintance.onboarding().done) == ([], [], False)

    app.acquaintance.confirm(["More birds", " "], "I teach chemistry.")
    assert [(each.kind, each.text) for each in app.memory.newest(9)] == [
        ("profile", "I teach chemistry."),
        ("value", "More birds"),
    ]
    assert app.acquaintance.onboarding().done


def test_an_answer_keeps_its_own_direction_and_its_exception(app):
    draft = app.acquaintance.draft({"more": "birds, no crypto", "less": "outrage, but I still want climate science"})
    values = app.acquaintance.confirm([each.statement for each in draft.values], draft.biography)
    assert [(each.reading.action, each.reading.subject, len(each.reading.exceptions)) for each in values] == [
        ("raise", "birds", 0),
        ("fold", "crypto", 0),
        ("fold", "outrage", 1),
    ]
    assert "More birds; No crypto;" in draft.biography


def test_a_question_can_be_passed(app):
    draft = app.acquaintance.draft({"about": "skip", "more": " ", "less": "Nothing really.", "wish": "I don’t know"})
    assert (draft.values, draft.biography) == ([], "")


def test_an_answer_that_makes_too_long_a_value_is_refused_and_not_cut(app):
    with pytest.raises(InputError, match="the limit is 500"):
        app.acquaintance.draft({"wish": "to read " * 62})


def test_a_confirmation_with_a_bad_part_keeps_none(app):
    with pytest.raises(InputError, match="biography"):
        app.acquaintance.confirm(["More birds"], "x" * 3000)
    assert (app.values.all(), app.acquaintance.onboarding().done) == ([], False)


def test_beliefs_are_the_users_own_statements_and_a_new_biography_replaces_the_old(app):
    app.memory.biography.write("I teach.")
    note(app, "My sister is getting married.")
    note(app, "My sister is a pilot and I love her.", speaker="Ana")
    say(app, "Is my sister getting married on Sunday?")
    app.memory.biography.write("I paint.")
    beliefs = app.acquaintance.beliefs()
    assert (beliefs.biography.text, [each.text for each in beliefs.facts]) == (
        "I paint.",
        ["My sister is getting married."],
    )
    assert "I teach." not in [each.text for each in app.memory.newest(9)]


def test_the_persona_is_the_users_file_and_a_change_is_told_once_and_logged(open_app, model):
    app = open_app()
    assert "changed" not in words(app, "Hello")
    (app.home.data / "persona.md").write_bytes("\ufeffYou are dry and brief.\r\n".encode())

    app = open_app()
    assert ["My persona has changed" in words(app, "Hello") for _ in range(2)] == [True, False]
    assert model.prompts[-1].startswith("You are dry and brief.\n")
    assert [each.purpose for each in app.store.outputs.newest(20)].count("change") == 1


def test_with_no_change_of_persona_or_model_nothing_is_written(app):
    say(app, "Hello")
    written = app.store.db.scalar("SELECT total_changes()")
    assert app.persona.untold_changes() == []
    assert app.store.db.scalar("SELECT total_changes()") == written


def test_a_change_of_model_is_told(open_app, model):
    say(open_app(), "Hello")
    model.name = "another"
    assert "My model has changed from scripted to another." in words(open_app(), "Hello")


def test_a_persona_that_is_too_long_is_refused_with_its_place(app):
    (app.home.data / "persona.md").write_text("x" * 2001)
    with pytest.raises(InputError, match=r"persona\.md has 2,001 characters"):
        say(app, "Hello")
