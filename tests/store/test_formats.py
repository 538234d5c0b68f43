"""A stored folder of each released format. `python -m tests.store.formats.make` adds the current one."""

import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from guardian.home import Home
from guardian.settings import load_settings
from guardian.store.database import current_format
from guardian.upkeep import archive
from guardian.upkeep.restore import restore
from tests.support.lived_in import as_seen
from tests.support.posts import settle

FOLDERS = sorted((Path(__file__).parent / "formats").glob("[0-9]*"))
each_format = pytest.mark.parametrize("stored", FOLDERS, ids=lambda folder: folder.name)


def contents(path):
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as record:
        return list(record.execute("PRAGMA user_version")), list(record.iterdump())


@each_format
def test_it_opens_with_all_that_the_user_saw_then_and_is_backed_up_first(stored, tmp_path, open_app):
    shutil.copytree(stored, tmp_path / "home")
    app = open_app()

    assert load_settings(app.home).feed.per_author == 5
    assert as_seen(app) == json.loads((stored / "seen.json").read_text())
    assert app.digests.get(app.clock.today()).made_at
    backups = [contents(backup) for backup in app.home.backups.glob("*")]
    assert backups == ([contents(stored / "guardian.db")] if int(stored.name) < current_format() else [])

    settle(app)
    assert "Porto" in app.retriever.search("Where does my sister live?")[0].memory.text
    list(app.talk("Hello again"))
    assert app.store.outputs.verify().fault is None


@each_format
def test_an_archive_of_it_is_restored_and_brought_up_to_date(stored, tmp_path, app, monkeypatch):
    shutil.copytree(stored, tmp_path / "then")
    file = io.BytesIO()
    with monkeypatch.context() as then:
        then.setattr("guardian.store.database.current_format", lambda: int(stored.name))
        then.setattr(archive, "current_format", lambda: int(stored.name))
        assert archive.write_archive(Home(tmp_path / "then"), file).format == int(stored.name)

    restore(app.home, file)
    assert as_seen(app) == json.loads((stored / "seen.json").read_text())
    assert app.store.posts.search("kingfisher", 1)


def test_commitments_and_facts_are_found_in_an_earlier_format_with_the_blocks_as_they_were_edited(tmp_path, open_app):
    shutil.copytree(FOLDERS[2], tmp_path / "home")
    said = ["I live in Ely.", "Choir tonight at 8.", "Gym today at 4pm.", "Lunch with Bo today at 1pm."]
    slots = [
        {"kind": "commitment", "start": "21:00:00", "end": "22:00:00", "memory_id": "101"},
        {"kind": "commitment", "start": "13:00:00", "end": "14:00:00", "memory_id": "103"},
        {"kind": "reading", "start": "10:00:00", "end": "10:30:00"},
    ]
    plan = json.dumps({"slots": slots, "commitment_ids": ["101", "102", "103"], "edited": True})
    with closing(sqlite3.connect(tmp_path / "home" / "guardian.db")) as record, record:
        record.executemany(
            """INSERT INTO memories (id, kind, text, at, importance, recalled_at, source)
               VALUES (?, 'chat', ?, '2026-03-02T09:00:00.000000+00:00', 5, '2026-03-02T09:00:00+00:00', 'chat')""",
            enumerate(said, start=100),
        )
        record.execute("UPDATE days SET body = ? WHERE kind = 'plan'", [plan])
    app = open_app()
    settle(app)

    blocks = app.planner.get(app.clock.today()).blocks
    assert [f"{each.start:%H:%M} {each.title}" for each in blocks] == [
        "10:00 Read your feed",
        "13:00 Lunch with Bo",
        "21:00 Choir",
    ]
    assert ("home", "Ely") in [(each.attribute, each.value) for each in app.facts.standing()]
