"""Formats 1 and 2 kept copies of text in digests and cards."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from tests.support.notes import files_with, note
from tests.support.posts import settle

FORMATS = Path(__file__).parents[1] / "store" / "formats"
DAY = date(2026, 3, 2)
each_format = pytest.mark.parametrize("number", ["1", "2"])


@pytest.fixture
def upgraded(tmp_path, open_app, now):
    """The stored folder of a format, a day later, with some more rows as that format wrote them."""

    def open_(number, sql="SELECT 1", *rows, script=""):
        shutil.copytree(FORMATS / number, tmp_path / "home", ignore=shutil.ignore_patterns("seen.json"))
        with closing(sqlite3.connect(tmp_path / "home" / "guardian.db")) as record, record:
            record.executescript(script)
            for row in rows or [()]:
                record.execute(sql, row)
        now.advance(days=1)
        return open_app()

    return open_


@each_format
def test_its_digest_reads_as_before_and_holds_no_words(upgraded, number):
    app = upgraded(number)
    app.values.state("More birds", value_id="2")
    digest = app.digests.get(DAY)
    [reason] = digest.posts[0].verdict.reasons

    assert [(each.statement, each.raised, each.folded) for each in digest.by_value] == [
        ("Your corrections and server filters", 0, 1),
        ("More birdwatching", 1, 0),
        ("No football", 0, 1),
    ]
    assert (reason.statement, reason.evidence) == ("More birdwatching", digest.posts[0].post.text)
    stored = app.store.db.rows("SELECT body FROM days UNION ALL SELECT verdict FROM digest_posts")
    assert [row[0] for row in stored if "birdwatching" in row[0] or "football" in row[0]] == []


@each_format
def test_an_old_reason_finds_the_post_that_it_rests_on(upgraded, number):
    app = upgraded(
        number,
        script="""
        UPDATE posts SET post = json_set(post, '$.reply_to', (
            SELECT status_id FROM posts WHERE id IN (SELECT post_id FROM digest_posts)
        )) WHERE id IN (SELECT post_id FROM corrections);
        UPDATE digest_posts SET post_id = (SELECT max(post_id) FROM corrections), verdict = json_insert(
            json_set(verdict, '$.reasons[0].decided_by', 'parent'), '$.reasons[#]', json_set(
                json_extract(verdict, '$.reasons[0]'),
                '$.decided_by', 'similar_correction',
                '$.correction_id', (SELECT max(id) || '' FROM corrections WHERE post_id)
            )
        )""",
    )
    [reply] = app.digests.get(DAY).posts
    answered, alike = reply.verdict.reasons
    [parent] = app.store.posts.by_status_ids(app.store.posts.get(reply.id).server, [reply.post.reply_to])

    assert (answered.post_id, answered.evidence) == (parent.id, parent.post.text)
    assert alike.post_id == app.corrections.get(alike.correction_id).post_id
    assert "no longer kept" not in alike.evidence


@each_format
def test_a_copy_that_outlived_its_source_leaves_the_record_and_the_backup(upgraded, number):
    app = upgraded(
        number,
        """UPDATE digest_posts SET verdict = json_set(verdict, '$.reasons[0].decided_by', 'parent',
           '$.reasons[0].evidence', 'My zanzibarian diagnosis', '$.reasons[0].statement', 'More zanzibarians')""",
    )
    assert f"guardian-format-{number}.db" in files_with(app, "zanzibar")
    settle(app)
    assert (files_with(app, "zanzibar"), len(app.digests.get(DAY).posts)) == ([], 1)


@each_format
def test_forgetting_reaches_its_digest_and_its_backup_which_still_opens(upgraded, open_app, tmp_path, number):
    app = upgraded(number)
    app.values.remove("1")
    app.memory.forget(["1", "7"])
    for deleted in app.store.posts.search("football", 9):
        app.store.posts.delete(deleted.id)
    settle(app)

    assert files_with(app, "football", "Porto") == []
    assert "A forgotten value" in [each.statement for each in app.digests.get(DAY).by_value]

    backup = shutil.move(app.home.backups / f"guardian-format-{number}.db", tmp_path)
    shutil.rmtree(app.home.data)
    app.home.data.mkdir()
    shutil.move(backup, app.home.record)
    again = open_app()
    assert [each.statement for each in again.values.all()] == ["More birdwatching"]
    assert "dentist" in again.memory.get("8").text
    assert (again.store.outputs.verify().fault, len(again.digests.get(DAY).posts)) == (None, 1)


def test_its_cards_can_still_be_confirmed_and_undone(upgraded):
    def card(state, kind, value_id, subject):
        value = {"id": value_id, "statement": f"No {subject}", "reading": {"action": "fold", "subject": subject}}
        return state, json.dumps({"kind": kind, "value": value})

    app = upgraded(
        "2",
        "INSERT INTO actions VALUES (NULL, '2026-03-02T09:00:00.000000+00:00', ?, ?, 10)",
        card("proposed", "add_value", "", "tennis"),
        card("done", "add_value", "1", "football"),
        card("done", "remove_value", "3", "gardening"),
        card("declined", "add_value", "", "golf"),
    )
    app.actions.confirm("2")
    app.actions.undo("3")
    app.actions.undo("4")

    assert [each.statement for each in app.values.all()] == ["More birdwatching", "No gardening", "No tennis"]
    assert app.store.db.scalar("SELECT count(*) FROM actions WHERE change LIKE '%statement%'") == 0


def test_a_word_that_an_old_flag_quotes_goes_with_its_text_and_the_log_stays_checkable(app, now):
    [told], log = note(app, "I met Zanzibar."), app.store.outputs
    for flag in ("Stopped: “Zanzibar” is not in its sources.", None):
        log.append("Hi.", purpose="chat", model="old", inputs=[f"memory:{told.id}"], now=now(), flag=flag)
    app.memory.forget([told.id])

    assert (files_with(app, "zanzibar"), log.verify().fault) == ([], None)
    assert log.newest(9, flagged=True)[0].flag == "Stopped: A word is not in its sources."
    app.store.db.rows("UPDATE outputs SET model = 'human' WHERE id = 1")
    assert "Entry 1 was changed" in log.verify().fault
