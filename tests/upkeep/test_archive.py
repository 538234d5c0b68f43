import hashlib
import io
import json
import random
import tomllib
import zipfile

import pytest

from connectors.errors import GuardianError, InputError, NotReadyError, UnavailableError
from guardian.settings import ModelSettings, load_settings, save_changes, save_model_choice
from guardian.store.database import current_format
from guardian.store.memories import NewMemory
from guardian.upkeep import restore as restoring
from guardian.upkeep.archive import export_to, write_archive
from guardian.upkeep.restore import restore
from guardian.upkeep.tables import opened, tables_of
from tests.support.lived_in import as_seen, files_holding
from tests.support.posts import receive, settle
from tests.support.processes import Installation


def exported(app):
    file = io.BytesIO()
    write_archive(app.home, file)
    return file


def members(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(files, *, sign=True, **manifest):
    """As someone would who knows the format."""
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    stated = json.loads(files["manifest.json"]) | ({"sha256": hashes} if sign else {}) | manifest
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (files | {"manifest.json": json.dumps(stated)}).items():
            archive.writestr(name, content)
    return file


def with_first_row(files, table, **cells):
    first, _, rest = files[name := f"tables/{table}.jsonl"].partition(b"\n")
    return files | {name: json.dumps(json.loads(first) | cells).encode() + b"\n" + rest}


def rows(app):
    with opened(app.home.record) as record:
        found = {table: record.execute(f"SELECT * FROM {table}").fetchall() for table in tables_of(record)}
        return found | {"schema": sorted(record.execute("SELECT name, sql FROM sqlite_schema"), key=str)}


def test_another_computer_gets_every_row_and_goes_on_from_there(lived_in, elsewhere):
    lived_in.home.persona.write_text("Be brief.")
    lived_in.store.db.rows("INSERT INTO examples VALUES (1, 'an embedder', 99, 1, x'0000803f')")

    restored = restore(elsewhere.home, exported(lived_in))
    assert (restored.values, restored.corrections, restored.posts) == (2, 2, 5)
    assert "Sign in again" in restored.notes[0]
    assert as_seen(elsewhere) == as_seen(lived_in)
    elsewhere.store.db.set_state("filters_restored", None)
    assert rows(elsewhere) | {"work": []} == rows(lived_in) | {"work": []}
    assert elsewhere.home.persona.read_text() == "Be brief."

    settle(elsewhere)
    assert elsewhere.index.vectors.ids() == lived_in.store.memories.all_ids()
    assert elsewhere.store.db.rows("SELECT 1 FROM memory_words('Porto')")
    assert elsewhere.store.posts.search("kingfisher", 1)
    list(elsewhere.talk("Hello again"))
    assert elsewhere.store.outputs.verify().fault is None


def test_the_id_of_a_forgotten_memory_is_not_used_again(app, elsewhere):
    [kept, forgotten] = app.memory.add([NewMemory("note", text, app.clock.now()) for text in ("Kept", "Forgotten")])
    app.memory.forget([forgotten.id])
    restore(elsewhere.home, exported(app))

    assert elsewhere.memory.add([NewMemory("note", "New", app.clock.now())])[0].id not in (kept.id, forgotten.id)


def test_an_archive_is_plain_json_and_holds_no_secret(lived_in, tmp_path):
    for name in ("account.json", "api-token", "atom-key", "calendar-key"):
        (lived_in.home.data / name).write_text("s3cret")
    export_to(lived_in.home, tmp_path / "out.zip")
    files = members(tmp_path / "out.zip")

    assert "My sister Inês moved to Porto" in [
        json.loads(x)["text"] for x in files["tables/memories.jsonl"].splitlines()
    ]
    assert not [name for name, content in files.items() if b"s3cret" in content or b"later forgotten" in content]
    assert (tmp_path / "out.zip").stat().st_mode & 0o077 == 0


def test_an_export_never_replaces_a_part_of_the_data_folder_or_what_is_no_file(lived_in, tmp_path):
    with pytest.raises(InputError, match="not an ordinary file"):
        export_to(lived_in.home, tmp_path)
    with pytest.raises(InputError, match="elsewhere"):
        export_to(lived_in.home, lived_in.home.record)
    with pytest.raises(InputError, match="data folder"):
        export_to(lived_in.home, lived_in.home.config)
    assert not lived_in.home.config.exists()


def test_a_folder_with_the_users_data_is_refused_but_one_with_only_posts_is_not(lived_in, elsewhere):
    receive(elsewhere, "Fetched after signing in")
    elsewhere.store.db.set_state("account", "https://other.example 7")
    restore(elsewhere.home, exported(lived_in))
    assert as_seen(elsewhere) == as_seen(lived_in)
    assert elsewhere.store.db.state("account") == "https://other.example 7"

    with pytest.raises(NotReadyError, match="already holds"):
        restore(elsewhere.home, exported(lived_in))


def test_a_damaged_hostile_or_newer_archive_is_refused_and_changes_nothing(lived_in, elsewhere):
    whole, before = exported(lived_in), rows(elsewhere)
    files, memories = members(whole), "tables/memories.jsonl"
    counts = json.loads(files["manifest.json"])["rows"]
    refusals = [
        ("not a zip", io.BytesIO(b"")),
        ("cut short", io.BytesIO(whole.getvalue()[:-200])),
        ("newer Guardian", packed(files, format=current_format() + 1, rows="anything")),
        ("manifest", packed(files, format="one")),
        ("manifest", packed(files, archive="another program's")),
        ("has been changed", packed(with_first_row(files, "memories", text="Planted"), sign=False)),
        ("missing or damaged", packed({name: files[name] for name in files if name != memories})),
        ("missing or damaged", packed(files | {memories: b"[" * 100_000})),
        ("missing or damaged", packed(files | {memories: files[memories].partition(b"\n")[2]})),
        ("missing or damaged", packed(with_first_row(files, "memories", importance="high"))),
        ("missing or damaged", packed(with_first_row(files, "memories", id=2**70))),
        ("missing or damaged", packed(with_first_row(files, "memories", text="\ud800"))),
        ("missing or damaged", packed(with_first_row(files, "memories", **{'x"); DROP TABLE state; --': 1}))),
        ("not those of format", packed(files, rows=counts | {"sqlite_schema": 1})),
        ("refer to others", packed(with_first_row(files, "corrections", value_id=404))),
        ("cannot be read", packed(with_first_row(files, "memories", at="yesterday"))),
        ("cannot be read", packed(with_first_row(files, "posts", post="{}"))),
        ("over the limit", packed(files | {memories: bytes(17 * 2**20)})),
    ]
    for reason, archive in refusals:
        with pytest.raises(GuardianError, match=reason):
            restore(elsewhere.home, archive)
    assert rows(elsewhere) == before
    assert not files_holding(elsewhere.home.data, "Porto")


def test_a_flipped_byte_is_refused_or_harmless(lived_in, elsewhere, tmp_path):
    whole, seeded = exported(lived_in).getvalue(), random.Random(7)
    for number in range(40):
        damaged, home = bytearray(whole), type(elsewhere.home)(tmp_path / str(number))
        damaged[seeded.randrange(len(whole))] ^= 1 << seeded.randrange(8)
        try:
            assert restore(home, io.BytesIO(damaged)).memories == len(lived_in.memory.newest(100))
        except GuardianError:
            assert not files_holding(home.data, "Porto")


def test_an_archive_that_unpacks_beyond_the_limit_is_refused_before_it_is_read(lived_in, elsewhere, monkeypatch):
    monkeypatch.setattr("guardian.upkeep.unpacking.MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="Unpacked"):
        restore(elsewhere.home, packed(members(exported(lived_in)) | {"padding": bytes(2**20)}))


def test_names_and_markup_in_an_archive_stay_harmless(lived_in, elsewhere, tmp_path):
    post = {"status_id": "1", "author": "a", "author_id": "1", "html": "<script>x</script>Hi", "url": "javascript:x"}
    files = with_first_row(members(exported(lived_in)), "posts", post=json.dumps(post))
    restore(elsewhere.home, packed(files | {"../escaped": b"x", "account.json": b"{}"}))

    assert (elsewhere.store.posts.get("1").post.html, elsewhere.store.posts.get("1").post.url) == ("Hi", "")
    assert not [*tmp_path.rglob("escaped"), *tmp_path.rglob("account.json")]


def test_a_log_that_was_tampered_with_is_restored_and_said_to_be_so(lived_in, elsewhere):
    archive = packed(with_first_row(members(exported(lived_in)), "outputs", text="Never said"))
    assert "not whole" in restore(elsewhere.home, archive).notes[0]


@pytest.mark.parametrize(
    "remote", ['url = "http://far.example:11434"', 'name = "big:cloud"', "allow_remote = true"], ids=str
)
def test_a_restored_config_never_turns_on_a_remote_model(lived_in, elsewhere, remote):
    lived_in.home.config.write_text(f"# Mine\n[feed]\nkeep_days = 30\nper_author = 5\n[model]\n{remote}\n")
    elsewhere.home.config.write_text("[feed]\nper_author = 9\n")

    assert "remote language model" in restore(elsewhere.home, exported(lived_in)).notes[0]
    assert tomllib.loads(elsewhere.home.config.read_text()) == {"feed": {"keep_days": 30, "per_author": 9}}
    assert "# Mine" in elsewhere.home.config.read_text()


def test_a_failure_at_the_last_step_undoes_all_of_it(lived_in, elsewhere, monkeypatch):
    lived_in.home.persona.write_text("Be brief.")
    lived_in.home.config.write_text("[feed]\nkeep_days = 30\n")
    before, persona, replacing = rows(elsewhere), elsewhere.home.persona.read_text(), restoring.replacing

    def full_at_the_config(path):
        if path.name == "config.toml":
            raise OSError(28, "No space left on device")
        return replacing(path)

    monkeypatch.setattr(restoring, "replacing", full_at_the_config)
    with pytest.raises(UnavailableError, match="No space left"):
        restore(elsewhere.home, exported(lived_in))
    assert rows(elsewhere) == before
    assert elsewhere.home.persona.read_text() == persona
    assert not elsewhere.home.persona.with_name("persona-before-restore.md").exists()


def test_a_browser_can_export_and_restore(lived_in, elsewhere, api_of):
    lived_in.home.config.write_text('[model]\nbackend = "none"\n[feed]\nkeep_days = 30\n')
    download, there = api_of(lived_in).get("export"), api_of(elsewhere)
    assert download.headers["Content-Disposition"] == 'attachment; filename="guardian-2026-03-02.zip"'

    assert there.post("restore", content=b"no zip").status_code == 422
    assert there.post("restore", content=download.content).json()["values"] == 2
    assert there.get("values").json() == api_of(lived_in).get("values").json()
    assert there.app.state.running.app.settings.feed.keep_days == 30
    assert there.post("restore", content=download.content).status_code == 409


def test_the_commands_work_with_broken_settings_and_under_a_running_server(lived_in, tmp_path):
    lived_in.home.config.write_text("not toml")
    Installation(lived_in.home.root).without_models().output("export", tmp_path / "broken.zip")
    lived_in.home.config.write_text("[feed]\nkeep_days = 36500\n")
    export_to(lived_in.home, tmp_path / "out.zip")

    new = Installation(tmp_path / "new").without_models()
    assert "cannot be read" in new.failure("restore", tmp_path / "absent.zip")
    assert "settings were not restored" in Installation(tmp_path / "other").output("restore", tmp_path / "broken.zip")
    with new.serving() as server:
        assert "values: 2" in new.output("restore", tmp_path / "out.zip")
        assert len(server.api.get("values").json()["items"]) == 2
        assert "36500" in server.api.get("settings").text


def test_what_guardian_wrote_by_itself_does_not_stand_in_a_restores_way(lived_in, elsewhere):
    receive(elsewhere, "Fetched after signing in")
    elsewhere.digests.make(elsewhere.clock.today())
    assert elsewhere.memory.newest(1)

    restore(elsewhere.home, exported(lived_in))
    assert as_seen(elsewhere) == as_seen(lived_in)


def test_one_note_of_the_users_does(lived_in, elsewhere):
    elsewhere.memory.add([NewMemory("note", "Mine", elsewhere.clock.now())])
    with pytest.raises(NotReadyError, match="already holds"):
        restore(elsewhere.home, exported(lived_in))


@pytest.mark.parametrize(
    ("users_own", "in_force", "said"),
    [
        ({}, ("ollama", "tiny:1b"), "back, in place of big:9b"),
        ({"url": "localhost:9"}, ("ollama", "tiny:1b"), "back, in place of big:9b"),
        ({"name": "mine:2b"}, ("ollama", "mine:2b"), "differ in the archive: model.name."),
        ({"backend": "embedded"}, ("embedded", ""), "differ in the archive: model.backend."),
    ],
)
def test_the_archives_model_replaces_the_first_runs_choice_and_not_the_users(
    lived_in, elsewhere, monkeypatch, users_own, in_force, said
):
    monkeypatch.setenv("OLLAMA_HOST", "far.example")
    lived_in.home.config.write_text('[model]\nbackend = "ollama"\nname = "tiny:1b"\n')
    save_model_choice(elsewhere.home, ModelSettings(backend="ollama", name="big:9b"))
    save_changes(elsewhere.home, {"model": users_own, "feed": {"per_author": 9}})

    assert said in restore(elsewhere.home, exported(lived_in)).notes[0]
    model = load_settings(elsewhere.home).model
    assert (model.backend, model.name) == in_force
    assert (model.url == "http://localhost:9") == ("url" in users_own)
