import random
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from connectors.errors import InputError, NotFoundError, UnavailableError
from guardian.cli import cli
from guardian.outlets.filter_record import FilterRecord
from guardian.store.lineage import link
from guardian.store.memories import NewMemory
from tests.support.notes import files_with, found, note
from tests.support.posts import receive, settle

SECRET = "I keep worrying about zanzibarian moths."
TRACES = ("anzibar", "worri", "worry")  # The word index keeps stems, and shares their first letters.


def reflection(app, text, *evidence):
    sources = [link("memory", memory.id) for memory in evidence]
    logged = app.model.say("reflection", text, sources)
    return app.memory.add([NewMemory("reflection", text, app.clock.now(), log_id=logged.log_id, sources=sources)])[0]


def test_forgetting_removes_what_was_written_from_a_memory_down_to_the_bytes(app, model):
    secret, other = note(app, SECRET, "Garlic goes in during autumn.")
    reflection(app, "Zanzibarian insects matter to you.", reflection(app, "You fear zanzibarian moths.", secret))
    model.replies = ["Those are zanzibarian moths."]
    list(app.talk("Tell me more about those moths."))
    settle(app)
    vector = app.index.vectors.get([secret.id])[secret.id].tobytes()
    backup = app.home.data / "backups" / "before.db"
    backup.parent.mkdir(exist_ok=True)
    app.store.db.rows("VACUUM INTO ?", str(backup))

    with closing(sqlite3.connect(app.store.db.path)) as another:
        assert another.execute("SELECT count(*) FROM memories").fetchall() == [(6,)]
        assert files_with(app, *TRACES)
        app.memory.forget([secret.id])
        assert files_with(app, *TRACES) == []

    assert not any(vector in path.read_bytes() for path in app.home.data.rglob("*") if path.is_file())
    assert found(app, "garlic")[0] == other.text
    assert app.store.outputs.verify().fault is None
    with closing(sqlite3.connect(backup)) as kept:
        assert kept.execute("SELECT text FROM memories WHERE kind = 'note'").fetchall() == [(other.text,)]
    with pytest.raises(NotFoundError):
        app.memory.forget([secret.id])


def test_no_trace_is_left_whatever_was_added_and_forgotten_before(app):
    chance, kept = random.Random(1), {}
    for _ in range(12):
        words = ["".join(chance.choices("bcfhjkmpqvwxz", k=14)) for _ in range(chance.randint(1, 80))]
        kept |= zip(words, note(app, *(f"{word} " * chance.randint(1, 30) for word in words)), strict=True)
        word = chance.choice(list(kept))
        assert files_with(app, word)
        app.memory.forget([kept.pop(word).id])
        assert files_with(app, word[3:]) == []


@pytest.mark.parametrize("next_comes", ["serve", "token"])
def test_forgetting_that_is_cut_off_is_finished_by_whatever_runs_next(app, open_app, monkeypatch, next_comes):
    [secret] = note(app, SECRET)
    settle(app)
    with monkeypatch.context() as killed:
        killed.setattr("guardian.memory.scrubbing.erase_vectors", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            app.memory.forget([secret.id])
    assert files_with(app, *TRACES)

    if next_comes == "serve":
        settle(open_app())
    else:
        assert CliRunner().invoke(cli, [next_comes]).exit_code == 0
    assert (files_with(app, *TRACES), app.index.vectors.ids()) == ([], set())


def test_a_reader_that_holds_on_to_a_copy_is_reported_and_outlasted(app):
    [secret] = note(app, SECRET)
    app.store.db.rows("PRAGMA busy_timeout = 10")
    with closing(sqlite3.connect(app.store.db.path)) as reader:
        reader.executescript("BEGIN; SELECT * FROM memories;")
        with pytest.raises(UnavailableError, match="another program"):
            app.memory.forget([secret.id])

    settle(app)
    assert files_with(app, *TRACES) == []


def test_a_damaged_index_does_not_stop_forgetting(app):
    secret, other = note(app, SECRET, "Garlic goes in during autumn.")
    settle(app)
    for path in (app.home.data / "vectors").rglob("*.manifest"):
        path.write_bytes(b"junk")
    app.memory.forget([secret.id])
    settle(app)

    assert app.index.vectors.ids() == {other.id}


def test_a_corrections_explanation_goes_with_its_memory(app):
    [post] = receive(app, "Moths are out tonight")
    app.corrections.correct(post, "fold", because="No posts about zanzibarian moths")
    settle(app)
    app.memory.forget([app.memory.newest(1, kind="correction")[0].id])

    assert files_with(app, "anzibar") == []
    assert app.feed.post(post).verdict.action == "fold"


def test_a_removed_values_wording_goes_with_its_memory(app):
    [post, _] = receive(app, "Moths are out tonight", "Soup for lunch")
    value = app.values.state("More posts about zanzibarian moths")
    settle(app)
    app.corrections.correct(post, "raise", value_id=value.id)
    settle(app)
    app.store.days.save_digest_posts(app.clock.today(), {post: app.feed.post(post).verdict})
    FilterRecord(app.store.db).save_names({value.id: "Zanzibarian"})
    app.values.remove(value.id)
    app.memory.forget([app.memory.newest(1, kind="value")[0].id])

    assert files_with(app, "anzibar") == []
    assert app.store.days.digest_posts(app.clock.today())[post].action == "raise"


def test_forgetting_never_changes_a_value_in_force_but_takes_its_old_wording(app):
    value = app.values.state("No zanzibarian moths")
    app.values.state("No insects", value_id=value.id)
    app.memory.forget([memory.id for memory in app.memory.newest(9, kind="value")])

    assert [each.statement for each in app.values.history(value.id)] == ["No insects"]
    assert files_with(app, "anzibar") == []


def test_an_edit_forgets_the_old_text_and_what_came_of_it(app):
    [old] = note(app, SECRET, ref="r1")
    reflection(app, "You fear zanzibarian moths.", old)
    settle(app)
    new = app.memory.edit(old.id, "I like butterflies.")
    settle(app)

    assert (new.id, new.at, new.ref) == (old.id, old.at, "r1")
    assert ([each.text for each in app.memory.newest(9)], files_with(app, *TRACES)) == ([new.text], [])
    assert app.retriever.search("butterflies")[0].parts.meaning > 0.5


def test_an_edited_ai_text_becomes_the_users_own(app):
    written = reflection(app, "You fear zanzibarian moths.", *note(app, "A moth flew in."))
    edited = app.memory.edit(written.id, "I like moths.")

    assert (edited.is_users_own, edited.disclosure, edited.cites, edited.source) == (True, None, (), "user")
    assert files_with(app, "anzibar") == []


def test_a_value_is_not_edited_through_its_memory(app):
    app.values.state("No politics")
    with pytest.raises(InputError, match="Change the value itself"):
        app.memory.edit(app.memory.newest(1)[0].id, "More politics")


def test_a_tree_follows_citations_and_opens_each_once(app):
    [fact] = note(app, "A moth flew in.")
    low = reflection(app, "You notice moths.", fact)
    top = reflection(app, "You are attentive.", low, reflection(app, "You notice insects.", low))

    first, second = app.memory.tree(top.id).evidence
    assert (first.memory, [each.memory for each in first.evidence]) == (low, [fact])
    assert [(each.memory, each.evidence) for each in second.evidence] == [(low, [])]
