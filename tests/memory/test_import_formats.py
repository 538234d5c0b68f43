"""Each format as its app writes it, and as editors and spreadsheets save it. The diaries are fiction."""

import io
import json
import tarfile
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.errors import InputError
from guardian.memory.diary.files import TextFile
from tests.support.diaries import stored, take

ROWS = [("2026-01-13", "Moved house, at last"), ("2026-02-03", "Met Zoë at the café")]
TABLE = 'Date,Entry\n13/01/2026,"Moved house, at last"\n03/02/2026,Met Zoë at the café\n'
DAY_ONE = {
    "metadata": {"version": "1.0"},
    "entries": [
        {
            "creationDate": "2026-01-14T03:10:00Z",
            "timeZone": "America/New_York",
            "text": "# Keys\n\nMoved house\\. At **last**\\!\n\n![](dayone-moment://0A1B)",
            "uuid": "A1",
        },
        {"creationDate": "2026-01-20T10:00:00Z", "photos": [{"identifier": "0C"}], "uuid": "B2"},
    ],
}
JRNL = {
    "tags": {"@zoe": 1},
    "entries": [
        {
            "title": "Moved house.",
            "body": "At last",
            "date": "2026-01-13",
            "time": "18:22",
            "tags": [],
            "starred": False,
        },
        {"title": "Met @zoe", "body": "", "date": "2026-02-03", "time": "09:00", "tags": ["@zoe"], "starred": True},
    ],
}


def node(parent, role, *parts, **metadata):
    content = {"content_type": "text", "parts": list(parts)}
    message = {"author": {"role": role}, "content": content, "create_time": 1768305600.5, "metadata": metadata}
    return {"parent": parent, "message": message}


CHATGPT = [
    {
        "title": "Boxes",
        "create_time": 1768305500.1,
        "current_node": "f",
        "mapping": {
            "a": {"parent": None, "message": None},
            "b": node("a", "user", "My custom instructions", is_visually_hidden_from_conversation=True),
            "c": node("b", "user", "I move on Firday"),
            "d": node("b", "user", {"content_type": "image_asset_pointer"}, "I move on Friday"),
            "e": node("d", "assistant", "You are a doctor."),
            "f": node("e", "user", {"content_type": "audio_transcription", "text": "Thanks"}),
        },
    }
]
OUTBOX = {
    "id": "outbox.json",
    "type": "OrderedCollection",
    "orderedItems": [
        {"type": "Announce", "actor": "https://a.example/users/ana", "object": "https://b.example/1"},
        {
            "type": "Create",
            "actor": "https://a.example/users/ana",
            "object": {
                "id": "https://a.example/users/ana/statuses/7",
                "published": "2026-01-13T12:00:00Z",
                "summary": "housing",
                "content": "<p>Moved &amp; unpacked</p><p>Tired</p>",
                "attachment": [{"name": "Boxes in a hall"}, {"name": None}],
            },
        },
    ],
}
FORMATS = {
    "d.csv": (TABLE, ROWS),
    "d.md": ("# 13 January 2026\nMoved house, at last\n\n# 3 February 2026\nMet Zoë at the café\n", ROWS),
    "d.json": (json.dumps([{"Date": day, "Text": text} for day, text in ROWS], indent=1, ensure_ascii=False), ROWS),
    "Journal.json": (json.dumps(DAY_ONE, indent=2), [("2026-01-13", "Keys\n\nMoved house. At last!")]),
    "jrnl.json": (json.dumps(JRNL, indent=2), [("2026-01-13", "Moved house.\nAt last"), ("2026-02-03", "Met @zoe")]),
    "journal.txt": (
        "[2026-01-13 06:22:00 PM] Moved house.\nAt last\n\n[2026-02-03 09:00] Met @zoe\n",
        [("2026-01-13", "Moved house.\nAt last"), ("2026-02-03", "Met @zoe")],
    ),
    "conversations.json": (json.dumps(CHATGPT), [("2026-01-13", "I move on Friday"), ("2026-01-13", "Thanks")]),
    "outbox.json": (json.dumps(OUTBOX), [("2026-01-13", "housing\nMoved & unpacked\nTired\nBoxes in a hall")]),
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_gives_the_same_entries_however_it_is_saved(app, name):
    text, entries = FORMATS[name]
    take(app, {name: text})
    assert stored(app) == entries

    for ending, encoding in [("\r\n", "utf-8-sig"), ("\r\n", "utf-16"), ("\r\n", "cp1252"), ("\r", "utf-8")]:
        again = take(app, {name: text.replace("\n", ending).encode(encoding)})
        assert (again.added, again.known) == (0, len(entries))


@pytest.mark.parametrize(
    "table",
    [
        "sep=;\nDatum;Eintrag\n13.01.2026;Moved house, at last\n03.02.2026;Met Zoë at the café",
        "My diary,\n,\n DATE ,Entry,,\n1/13/26,\"Moved house, at last\",,\n,,,\n2/3/26,Met Zoë at the café,,\n",
        "Entry\tMood\tDate\nMoved house, at last\t4\t13-Jan-26\nMet Zoë at the café\t5\t3-Feb-26",
        "2026-01-13,Moved house, at last\n2026-02-03,Met Zoë at the café",
        "Date,Time,Note\n46035,,\"Moved house, at last\"\n2026-02-03,9:30 pm,Met Zoë at the café",
        "timestamp,text\n1768305600,\"Moved house, at last\"\n1770120000000,Met Zoë at the café",
    ],
)  # fmt: skip
def test_a_table_is_read_as_spreadsheets_save_it(app, table):
    take(app, {"d.csv": table})
    assert stored(app) == ROWS


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        (TABLE + 'soon,Text\n', "line 4: “soon” is no time"),
        (TABLE + '04/02/2026,"Never closed\n05/02/2026,More\n', "line 4: a quotation mark"),
        ("Date,Entry,Mood\n2026-01-13,Moved house, at last,4\n", "line 2: it has more cells"),
        ("a,b\n1,2\n", "no column of dates or of text"),
    ],
)  # fmt: skip
def test_a_fault_in_a_table_is_named_and_nothing_is_stored(app, table, fault):
    with pytest.raises(InputError, match=fault):
        take(app, {"d.csv": table})
    assert stored(app) == []


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()


@pytest.mark.parametrize(
    ("archive", "pack", "name", "others"),
    [
        ("Export 03-01-2026.zip", zipped, "Journal.json", {"photos/0c.jpeg": "x", "__MACOSX/._Journal.json": "\0"}),
        ("export.zip", zipped, "conversations.json", {"message_feedback.json": '[{"content": "{}"}]', "chat.html": ""}),
        ("archive.zip", zipped, "outbox.json", {"likes.json": '{"orderedItems": ["https://b.example/1"]}'}),
        ("archive.tar.gz", tarred, "outbox.json", {"actor.json": '{"summary": "Me"}'}),
    ],
)
def test_of_an_archive_only_the_diary_is_read(app, archive, pack, name, others):
    found = take(app, {archive: pack({name: FORMATS[name][0]} | others)})

    assert (stored(app), found.remarks) == (FORMATS[name][1], [])
    assert [each.name for each in app.memory.imports.all()] == [archive]


@pytest.mark.parametrize(
    ("content", "fault"),
    [(zipped({"a.md": "Snow"})[:30], "cannot be unpacked"), (zipped({"a.md": " " * 2**24}), "over the limit")],
    ids=["cut off", "swollen"],
)
def test_a_bad_archive_is_refused(app, content, fault):
    with pytest.raises(InputError, match=fault):
        take(app, {"a.zip": content})


def test_an_obsidian_vault_is_read_without_its_settings_and_marks(app):
    found = take(
        app,
        {
            "Vault/.obsidian/app.json": '{"text": "setting"}',
            "Vault/.trash/2026-01-01.md": "Thrown away",
            "Vault/Daily/2026-01-06.md": "---\ncreated: 2026-01-07\n---\n<< [[2026-01-05]] | [[2026-01-07|next]] >>\n\n"
            "Met **[[People/Bo|Bo]]** at [the pool](https://pool.example) %%secret%% <!-- draft -->![[a.png]]\n\n"
            "> [!note] Mood\n> ==Calm== <sigh>\n\n```dataview\nLIST\n```\n\n## Plan for 2026-02-09\nSwim",
            "Vault/Empty.md": "",
            "Vault/prices.json": '{"tea": 3}',
        },
    )

    assert stored(app) == [
        ("2026-01-06", "Met Bo at the pool"),
        ("2026-01-06", "Mood\nCalm <sigh>"),
        ("2026-01-06", "Plan for 2026-02-09\nSwim"),
    ]
    assert found.remarks == ["Passed over, as no diary: Vault/prices.json."]


def test_a_logseq_graph_is_read_without_its_bookkeeping(app):
    page = (
        "- [[2022-04-09]] is the fair\n  id:: 66600918-db5b-43cb-9ce2-c88487b817a3\n- 2026-01-01 rent rises\n"
        "- DONE Cooked dal\n  collapsed:: true\n  :LOGBOOK:\n  CLOCK: [2022-03-16 Wed 01:18:40]\n  :END:\n"
        + "".join(f"{chr(9) * depth}- level {depth}\n" for depth in range(1, 11))
    )
    take(app, {"Graph/journals/2022_03_16.md": page, "Graph/logseq/bak/journals/2022_03_16/old.md": "- Old"})

    texts = [
        "2022-04-09 is the fair",
        "2026-01-01 rent rises",
        "DONE Cooked dal",
        *(f"level {n}" for n in range(1, 11)),
    ]
    assert stored(app) == [("2022-03-16", text) for text in texts]


@pytest.mark.parametrize(
    ("name", "text", "entries"),
    [
        ("d.md", "# Diary 2019\n## 3 March\nOne\n## 30 December\nTwo", ["2019-03-03 One", "2019-12-30 Two"]),
        ("d.md", "# Rome, 2019\n## 3 March\nOne\n## 30 December\nTwo", ["2019-03-03 One", "2019-12-30 Two"]),
        ("d.txt", "Diary 2019\n\n3 March\nOne\n\n30 December: Two", ["2019-03-03 One", "2019-12-30 Two"]),
        ("Diary 2019.md", "## 30 December\nOne\n## 3 March\nTwo", ["2019-12-30 One", "2019-03-03 Two"]),
        ("d.md", "# 2019\n## 3 May\nRain\n# 2020\n## 3 May\nRain", ["2019-05-03 Rain", "2020-05-03 Rain"]),
        ("d.md", "# 2020\n## June\n### Sunday 28th\nOne\n### 2020-06-29 18:22 Two",
         ["2020-06-28 One", "2020-06-29 Two"]),
        ("d.txt", "Date: 2026-01-01\nOne\ncreated: 2 Jan 2026\n\nTwo", ["2026-01-01 One", "2026-01-02 Two"]),
        ("d.md", "# Snow\n**Date:** 2026-01-01\n\nOne", ["2026-01-01 Snow\nOne"]),
        ("d.txt", "\tDate:\tJanuary 1, 2026 at 11:30:00 PM EST\n\nOne", ["2026-01-01 One"]),
        ("d.txt", ".LOG\n9:30 AM 1/3/2026\nOne\n9:30 PM 1/13/2026\nTwo", ["2026-01-03 One", "2026-01-13 Two"]),
        ("d.txt", "Monday 2 February 2026 Went to Bath", ["2026-02-02 Went to Bath"]),
        ("d.txt", "25. Januar 2026\nSchnee", ["2026-01-25 Schnee"]),
        ("d.md", "- 2026-01-01 One\n- 2026-01-02: Two", ["2026-01-01 One", "2026-01-02 Two"]),
        ("d.md", "## 2026-01-01\n2025-05-01 was the fair", ["2026-01-01 2025-05-01 was the fair"]),
        ("d.txt", "2026-01-01\n- 2025-05-01: fair\n\n2026-09-01 rent",
         ["2026-01-01 2025-05-01: fair", "2026-01-01 2026-09-01 rent"]),
        ("d.md", "# 2026-01-01\n## Python 3.11.12\nUpgraded", ["2026-01-01 Python 3.11.12\nUpgraded"]),
        ("d.md", "# Notes from 6 Jan 2026\nOne", ["2026-01-06 Notes\nOne"]),
        ("j/2020/06/28.txt", "[2020-06-28 18:22] One", ["2020-06-28 One"]),
        ("2026-01-01.txt", "2*3*4 in C:\\_x_", ["2026-01-01 2*3*4 in C:\\_x_"]),
    ],
)  # fmt: skip
def test_only_a_name_a_heading_or_a_label_dates_an_entry(app, name, text, entries):
    take(app, {name: text})
    assert [" ".join(each) for each in stored(app)] == entries


def test_a_version_does_not_settle_the_order_and_another_file_does(app):
    unsure = {"a.md": "# 03/02/2026\nPython 3.11.12 and 25.1.26"}
    preview = take(app, unsure, preview=True)
    assert (preview.ambiguous, preview.first_day) == ("03/02/2026", None)
    with pytest.raises(InputError, match=r"a\.md: “03/02/2026” can be read in two ways"):
        take(app, unsure)

    take(app, unsure | {"01-25-2026.md": "Snow"})
    assert [day for day, _ in stored(app)] == ["2026-03-02", "2026-01-25"]


def test_what_was_assumed_is_said(app):
    remarks = take(app, {"a.txt": "3 January\nZoë at the café".encode("cp1252")}).remarks
    assert ["Western European" in remarks[0], "the year of “3 January”" in remarks[1]] == [True, True]


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(categories=("L", "N", "P", "S"))), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_never_taken_for_another_encoding(text, encoding):
    assert TextFile("a.txt", f"a {text}".encode(encoding)).decoded() == (f"a {text}", False)
