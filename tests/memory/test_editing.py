import sqlite3
from contextlib import closing

import pytest

from guardian.memory.loss import Loss
from tests.memory.test_forgetting import reflection
from tests.support.notes import files_with, found, note
from tests.support.posts import receive, settle
from tests.support.talk import say, words

BIOGRAPHY = "I teach in Leeds. I keep ferrets.\nMy friend says I sing. I sing."


def texts(app, kind):
    return [each.text for each in reversed(app.memory.newest(99, kind=kind))]


def first_message(app):
    return app.memory.newest(99, kind="chat")[-1]


def test_mending_a_letter_in_the_first_message_changes_that_message_alone(app, model):
    for message in ("<tell My sister loves gardning.>", *(f"<tell I walked {miles} miles.>" for miles in range(18))):
        say(app, message)
    model.replies = ["Your sister matters to you."]
    app.store.db.rows("UPDATE memories SET importance = 9 WHERE id = ?", first_message(app).id)
    summary = app.digests.make(app.clock.today()).summary
    replies, log = texts(app, "reply"), app.store.outputs.newest(99)

    app.memory.edit(first_message(app).id, "My sister loves gardening.")

    assert (texts(app, "reply"), app.store.outputs.newest(99)) == (replies, log)
    assert (len(replies), app.digests.get(app.clock.today()).summary.text) == (19, summary.text)
    assert (found(app, "gardening")[0], files_with(app, "gardning")) == ("My sister loves gardening.", [])


def test_a_rewording_takes_its_answer_and_what_repeats_the_lost_words_and_counts_them_first(app, model):
    model.replies = ["That is hard.", "Good for you.", "Rest helps with lupus.", "Enjoy it."]
    for message in ("I have lupus.", "I walked far.", "I slept well.", "I baked bread."):
        say(app, f"<tell {message}>")

    def edit():
        app.memory.edit(first_message(app).id, "I have a cold.")

    assert (app.memory.loss_by(edit), len(texts(app, "reply"))) == (Loss(told=0, written=2, logged=2), 4)
    edit()
    assert (texts(app, "reply"), files_with(app, "lupus")) == (["Good for you.", "Enjoy it."], [])


@pytest.mark.parametrize(
    ("edited", "stays"),
    [("I am ill. I rest.", True), ("i am ill", True), ("I am not ill.", False), ("I am well.", False)],
)
def test_a_reflection_stays_while_its_evidence_says_what_it_said(app, edited, stays):
    [told] = note(app, "I am ill.")
    reflection(app, "You need care.", reflection(app, "Your health is poor.", told))
    app.memory.edit(told.id, edited)
    assert len(texts(app, "reflection")) == (2 if stays else 0)


def test_an_edit_and_an_undone_correction_leave_the_backup_with_the_rest(app):
    told, _ = note(app, "I have lupus.", "I baked bread.")
    correction = app.corrections.correct(*receive(app, "Moths"), "fold", because="They give me hives")
    backup = app.home.backups / "guardian-format-2.db"
    backup.parent.mkdir()
    app.store.db.rows("VACUUM INTO ?", str(backup))
    dated = backup.parent.stat().st_mtime_ns

    app.memory.edit(told.id, "I have a cold.")
    app.undo_correction(correction.id)

    assert (files_with(app, "lupus", "hives"), backup.parent.stat().st_mtime_ns) == ([], dated)
    with closing(sqlite3.connect(backup)) as kept:
        assert kept.execute("SELECT text FROM memories").fetchall() == [("I have a cold.",), ("I baked bread.",)]


def test_the_backup_of_another_record_loses_nothing(app, now):
    [told] = note(app, "I baked bread.")
    backup = app.home.backups / "guardian-format-2.db"
    backup.parent.mkdir()
    app.store.db.rows("VACUUM INTO ?", str(backup))
    app.store.db.rows("UPDATE memories SET at = '2027-01-01T00:00:00.000000+00:00'")
    app.memory.forget([told.id])
    assert files_with(app, "baked") == [backup.name]


def sentence(app, text):
    return next(each for each in app.memory.biography.sentences() if each.text == text)


@pytest.mark.parametrize(
    ("forgotten", "left"),
    [
        ("I keep ferrets.", "I teach in Leeds.\nMy friend says I sing. I sing."),
        ("I sing.", "I teach in Leeds. I keep ferrets.\nMy friend says I sing."),
    ],
)
def test_forgetting_a_sentence_of_the_biography_takes_that_sentence(app, forgotten, left):
    app.memory.biography.write(BIOGRAPHY)
    say(app, "<profile What do you know about me?>")
    insight = reflection(app, "You are a teacher.", sentence(app, "I teach in Leeds."))
    app.memory.forget([sentence(app, forgotten).id])

    assert (app.memory.biography.get().text, texts(app, "reply")) == (left, [])
    assert (len(app.memory.biography.sentences()), app.memory.get(insight.id)) == (3, insight)
    assert f"“{' '.join(left.split())}”" in words(app, "What do you know about me?")


def test_the_biography_and_its_sentences_follow_each_others_edits(app):
    app.memory.biography.write(BIOGRAPHY)
    teaching = sentence(app, "I teach in Leeds.")
    edited = app.memory.edit(sentence(app, "I keep ferrets.").id, "I keep bees. They swarm.")
    whole = app.memory.biography.get()
    assert (edited.text, whole.text) == ("I keep bees.", BIOGRAPHY.replace("ferrets.", "bees. They swarm."))

    app.memory.edit(whole.id, "I teach in Leeds! I keep bees.")
    settle(app)
    assert [(each.id, each.text) for each in app.memory.biography.sentences()] == [
        (teaching.id, "I teach in Leeds!"),
        (edited.id, "I keep bees."),
    ]
    assert files_with(app, "ferret", "swarm") == []


def test_a_forgotten_entry_stays_forgotten_when_its_file_grows(app):
    diary = "2026-01-05\nI saw a heron.\n\n2026-01-06\nI have lupus.\n"
    app.memory.imports.take("diary.txt", diary)
    doomed = app.memory.newest(1)[0]
    fingerprint = app.store.memories.copy_of(doomed).fingerprint
    app.memory.forget([doomed.id])
    assert files_with(app, "lupus", fingerprint) == []

    app.memory.imports.take("diary.txt", diary + "\n2026-01-07\nI baked bread.\n")
    assert texts(app, "note") == ["I saw a heron.", "I baked bread."]
