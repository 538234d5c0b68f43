import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from policies.values import Reading


def test_an_upgrade_keeps_readings_and_knows_what_was_set_by_hand(tmp_path, open_app):
    shutil.copytree(Path(__file__).parent / "formats" / "2", tmp_path / "home")
    read = {"action": "fold", "subject": "work", "exceptions": [], "until": None, "question": "When?"}
    with closing(sqlite3.connect(tmp_path / "home" / "guardian.db")) as record, record:
        record.execute("INSERT INTO stated_values (id, revision) VALUES (90, 2), (91, 1)")
        for value_id, revision, reading in [
            (90, 1, read),
            (90, 2, read | {"exceptions": ["pay"], "question": None}),
            (91, 1, read),
        ]:
            row = value_id, revision, "No work on weekends", json.dumps(reading), "2026-03-01T00:00:00+00:00"
            record.execute("INSERT INTO value_revisions VALUES (?, ?, ?, ?, ?)", row)

    app = open_app()
    edited, asking = app.values.get("90"), app.values.get("91")
    assert (edited.reading, edited.by_hand) == (Reading("fold", "work", exceptions=("pay",)), {"exceptions"})
    assert (asking.reading, asking.by_hand) == (Reading("fold", "work"), set())
    assert app.store.values.outdated().keys() == {value.id for value in app.values.all()}
