"""Stores a data folder of the current format, with fictional data, for all later releases to open.

Run it once for each format that is released: python -m tests.store.formats.make
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from zoneinfo import ZoneInfo

from connectors.post import Entry, Media
from guardian.app import Guardian
from guardian.clock import Clock
from guardian.feed.intake import Intake
from guardian.feed.pictures.decoding import pixels_of
from guardian.home import Home
from guardian.models.kit import ModelKit
from guardian.outlets.filter_record import FilterRecord
from guardian.settings import load_settings
from guardian.store.database import stamp
from guardian.store.memories import NewMemory
from guardian.store.summaries import SummaryRow, SummaryRows
from policies.mutes import Mutes
from tests.support.fakes import MovableTime, ScriptedModel, WordEmbedder, WordEntailer
from tests.support.lived_in import as_seen, live_in
from tests.support.pictures import picture_of, told_eyes
from tests.support.posts import ME, make_post, receive, settle

CONFIG = 'timezone = "UTC"\n\n[model]\nbackend = "none"\n\n[feed]\nper_author = 5\n'


def _fill_the_rest(app):
    store, now = app.store, app.clock.now()
    [expired] = receive(app, "An old football post")
    app.corrections.correct(expired, "fold", "1")
    app.surveyor.remember(store.posts.by_ids([expired]))
    store.posts.delete(expired)
    list(app.talk("Forget everything about the dentist"))
    store.turns.bring_up("8")
    store.rejections.add(app.model.say("reflection", "You dislike mornings.").log_id)
    filters = FilterRecord(store.db)
    filters.intend(store.db.state("account"), "1")
    filters.save_names({"1": "Sport"})
    filters.note_refusal(ME.server, store.posts.get("1").post.status_id, now)
    store.db.rows("INSERT INTO filter_calls VALUES (?)", stamp(now))
    [imported] = app.memory.add([NewMemory("note", "An imported day", now, fingerprint="day", import_id=1)])
    app.memory.forget([imported.id])
    loud, intake = "loud@muted.example", Intake(store, ME)
    entries = [Entry("9001", make_post("Shouting", author=loud)), Entry("9002", make_post("Rain"), now, loud)]
    intake.save([*entries, Entry(entries[1].post.status_id, entries[1].post)], app.clock.local(), at_home=True)
    intake.follow(Mutes(ME.id, domains=frozenset({"muted.example"})))
    store.posts.delete(*receive(app, "Deleted, and not yet scrubbed"))
    list(app.talk("I live in Ely. Remind me to water the beans in 5 minutes"))
    store.db.rows("INSERT INTO edited_blocks VALUES (1, '2026-03-02', NULL, NULL)")
    [message] = receive(app, make_post("Are you free on Sunday?", visibility="direct"))
    app.unanswered.dismiss(message)
    app.saved.save(message)
    SummaryRows(store.db).save(SummaryRow({message: store.posts.get(message).text_hash}, story_size=3, log_id=None))
    store.db.rows(
        "INSERT INTO tellings SELECT max(uid), 'page', '2026-03-02', '2026-03-02', ?, 0 FROM commitments", stamp(now)
    )
    store.work.add("check_index")


def _see_a_picture(app):
    url, pictures = f"{ME.server}/files/1.png", app.store.pictures
    [post_id] = receive(app, make_post("Look", media=(Media("image", "", url, url),)))
    settle(app)
    pictures.note_seen(url, app.models.eyes.embedder.embed_pictures([pixels_of(picture_of("stalls"))])[0])
    app.store.posts.add_words(post_id, url, "Market on Sunday", keep_scores_of=())
    app.store.work.add("pictures")
    settle(app)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch))
        home.config.write_text(CONFIG)
        embedder = ModelKit.standard().posts
        kit = ModelKit(embedder, WordEmbedder("memory-words"), WordEntailer(), chat=ScriptedModel(), eyes=told_eyes())
        app = Guardian(home, load_settings(home), kit, Clock(ZoneInfo("UTC"), MovableTime()))
        live_in(app)
        _see_a_picture(app)
        _fill_the_rest(app)

        folder = Path(__file__).parent / str(app.store.db.scalar("PRAGMA user_version"))
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        shutil.copy(home.config, folder)
        (folder / "seen.json").write_text(json.dumps(as_seen(app), indent=1, ensure_ascii=False) + "\n")
        app.store.db.rows("VACUUM INTO ?", str(folder / "guardian.db"))
    with closing(sqlite3.connect(folder / "guardian.db")) as record:
        record.executescript("PRAGMA page_size = 512; VACUUM; PRAGMA journal_mode = WAL")
        tables = [name for (name,) in record.execute("SELECT name FROM pragma_table_list WHERE type = 'table'")]
        empty = [name for name in tables if not record.execute(f"SELECT 1 FROM {name}").fetchall()]
    if empty := [name for name in empty if not name.startswith("sqlite_")]:
        raise SystemExit(f"Wrote {folder}, but nothing fills {', '.join(empty)}. Add that to this script.")
    print(f"Wrote {folder}.")


if __name__ == "__main__":
    main()
