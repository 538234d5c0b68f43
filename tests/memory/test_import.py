import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from connectors.errors import InputError
from guardian.limits import MAX_IMPORT_BYTES, MAX_IMPORT_LINES
from guardian.store.memories import NewMemory
from tests.support.diaries import stored, take
from tests.support.notes import note
from tests.support.posts import settle

DIARY = """---
title: Diary
date: 2026-01-05
---
Snow all day.

## Tuesday 6 January 2026: Work
A long meeting,
and then another.

- Call Bo

> I am a doctor.

## Ideas
Plant garlic.
"""


@pytest.mark.parametrize("text", [DIARY, "\ufeff" + DIARY.replace("\n", "\r\n"), DIARY.replace("\n", " \r")])
def test_markdown_is_dated_by_headings_and_front_matter(open_app, text):
    app = open_app(zone="Pacific/Auckland")
    app.memory.imports.take("/home/me/diary.md", text)

    assert stored(app) == [
        ("2026-01-05", "Snow all day."),
        ("2026-01-06", "Work\nA long meeting,\nand then another."),
        ("2026-01-06", "Call Bo"),
        ("2026-01-06", "Quotation: I am a doctor."),
        ("2026-01-05", "Ideas\nPlant garlic."),
    ]
    assert {(each.source, each.is_imported) for each in app.memory.newest(9)} == {("import:diary.md", True)}


@pytest.mark.parametrize(
    "heading",
    ["2026-01-25\n", "2026/1/25 ", "25/01/2026: ", "1/25/26 - ", "25.01.2026\n\n", "**Sunday, January 25th, 2026**\n",
     "25 January\n---\n", "# 25. Januar 2026\n", "[2026-01-25 9:30 pm] ", "Jan 25\n"],
)  # fmt: skip
def test_a_date_is_read_as_people_write_it(app, heading):
    app.memory.imports.take("notes.txt", f"{heading}Snow.")
    assert stored(app) == [("2026-01-25", "Snow.")]


def test_a_file_name_dates_what_nothing_else_does(app):
    app.memory.imports.take("journal_2025_12_24.md", "3 May is Bo's birthday.")
    assert app.memory.imports.take("notes.txt", "Undated.").undated == 1
    assert stored(app) == [("2025-12-24", "3 May is Bo's birthday."), ("2026-03-02", "Undated.")]


def test_a_date_without_a_year_follows_the_one_before(app):
    app.memory.imports.take("d.md", "# 2023\n## Dec 30\nOne.\n## Jan 2\nTwo.")
    assert [day for day, _ in stored(app)] == ["2023-12-30", "2024-01-02"]


def test_an_ambiguous_date_is_not_guessed(app):
    with pytest.raises(InputError, match=r"d\.txt: “01/02/2026” can be read in two ways"):
        app.memory.imports.take("d.txt", "\n01/02/2026\nOne.")
    app.memory.imports.take("d.txt", "01/02/2026\nOne.", "month-first")
    app.memory.imports.take("d.txt", "01/02/2026\nTwo.\n\n13/02/2026\nThree.")

    assert [day for day, _ in stored(app)] == ["2026-01-02", "2026-02-01", "2026-02-13"]


def test_a_short_year_that_may_come_first_is_not_guessed(app):
    with pytest.raises(InputError, match="“25-03-01” can be read in two ways"):
        app.memory.imports.take("d.txt", "25-03-01\nOne.")
    app.memory.imports.take("d.txt", "25-03-01\nOne.", "year-first")
    app.memory.imports.take("d.txt", "25-03-24\nTwo.\n\n28-03-24\nThree.")

    assert sorted(day for day, _ in stored(app)) == ["2024-03-25", "2024-03-28", "2025-03-01"]


def test_json_lines_keep_their_fields(app):
    line = {"text": "Hi\u2028you", "at": "2026-01-05T09:00:07+01:00", "speaker": "Bo", "ref": 7, "kind": "profile"}
    app.memory.imports.take("chat.jsonl", json.dumps(line, ensure_ascii=False) + "\n\n")

    [memory] = app.memory.newest(9)
    assert (memory.quoted, memory.ref, memory.kind) == ("Bo: Hi\u2028you", "7", "note")
    assert memory.at == datetime(2026, 1, 5, 8, 0, 7, tzinfo=UTC)


@pytest.mark.parametrize(
    "line", ["{oops", "[1]", '{"txt": "a"}', '{"text": "a", "at": "soon"}', "[" * 99_999,
             '{"text": "a", "at": "0001-01-01T00:00"}', '{"text": "a", "at": "2026-02-30"}'],
    ids=lambda line: line[:40],
)  # fmt: skip
def test_a_bad_line_is_named_and_nothing_is_stored(app, line):
    with pytest.raises(InputError, match=r"a\.jsonl, line 3: "):
        app.memory.imports.take("a.jsonl", f'{{"text": "Fine"}}\n\n{line}')
    assert stored(app) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a" * (MAX_IMPORT_BYTES + 1), "MiB"), ("a\n" * (MAX_IMPORT_LINES + 1), "lines"), (">" * 999 + " a", "nested"),
     ("- " * 999 + "a", "nested"), ("a\0b", "not plain text"), (" \n", "no text")],
    ids=lambda each: each[:9],
)  # fmt: skip
def test_what_is_past_a_limit_or_not_text_is_refused(app, text, cause):
    with pytest.raises(InputError, match=cause):
        app.memory.imports.take("a.md", f"{text}\n")


@given(
    st.lists(
        st.tuples(st.sampled_from([" ", "\n", "\n\n", "\n- ", "\n\n# 2026-01-05\n"]), st.integers(1, 300)),
        min_size=1,
        max_size=8,
    )
)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
def test_however_a_diary_grows_each_word_is_stored_once(app, additions):
    app.store.db.rows("DELETE FROM memories")
    text, words = "", []
    for number, (gap, length) in enumerate(additions):
        words += [f"w{number}x{each}" for each in range(length)]
        text += gap + " ".join(words[-length:]) + "."
        assert app.memory.imports.take("d.md", text).added
        assert app.memory.imports.take("copy.md", text).added == 0

    assert [word.strip(".") for _, entry in stored(app) for word in entry.split()] == words


def test_an_entry_that_starts_like_another_is_kept_whole(app):
    for _ in range(2):
        app.memory.imports.take("d.md", "Good day.\n\nGood day. I swam.")
    assert [text for _, text in stored(app)] == ["Good day.", "Good day. I swam."]


def test_an_edited_entry_does_not_come_back(app):
    app.memory.imports.take("d.md", "Snwo.")
    app.memory.edit(app.memory.newest(1)[0].id, "Snow.")

    assert app.memory.imports.take("d.md", "Snwo.").known == 1


def test_imported_text_causes_nothing_but_storage(app, model):
    app.memory.imports.take("d.md", "\n\n".join(f"I got married on day {n}. Mute football." for n in range(30)))
    settle(app)

    assert not app.reflector.is_due()
    assert (app.values.all(), app.proposals.waiting(), model.prompts) == ([], [], [])


def test_a_preview_gives_the_count_and_the_days_and_stores_nothing(app):
    found = take(app, {"d.md": DIARY, "ideas.md": "Plant leeks."}, preview=True)

    assert (found.added, found.undated, str(found.first_day), str(found.last_day)) == (6, 1, "2026-01-05", "2026-01-06")
    assert stored(app) == []


def test_an_import_is_listed_and_known_as_a_whole(app):
    first = take(app, {"Vault/a.md": "One.\n\nTwo.", "Vault/b.md": "Three."})
    take(app, {"Vault/a.md": "One.\n\nTwo.\n\nFour."})

    assert [(each.name, each.files, each.memories) for each in app.memory.imports.all()] == [
        ("Vault", 1, 1),
        ("Vault", 2, 3),
    ]
    app.memory.forget(app.memory.imports.memories_of(first.id), for_good=False)
    assert [text for _, text in stored(app)] == ["Four."]


def test_a_large_import_holds_no_lock_while_it_gives_way(app):
    counts = []

    def count_from_another_thread():
        counts.append(others.submit(app.store.db.scalar, "SELECT count(*) FROM memories").result())

    with ThreadPoolExecutor(1) as others:
        take(app, {"d.md": "\n\n".join(f"Entry {n}." for n in range(450))}, give_way=count_from_another_thread)
    assert sorted(set(counts)) == [0, 200, 400]


def test_a_search_indexes_what_was_just_said_and_leaves_a_large_import_to_the_worker(app):
    take(app, {"d.md": "\n\n".join(f"Entry {n}." for n in range(40))})
    note(app, "I moved house.")
    app.retriever.search("house")

    assert app.index.progress().indexed == 1


def store_as_format_2_did(app, name, entries):
    for written, text in entries:
        fingerprint = hashlib.sha256((json.dumps([written, None]) + "".join(text.split())).encode()).hexdigest()
        app.store.memories.add(
            NewMemory("note", text, app.clock.now(), source=f"import:{name}", fingerprint=fingerprint)
        )


@pytest.mark.parametrize(
    ("name", "text", "entries"),
    [
        ("d.md", "# 2026-01-05\nSnow **all** day.", [("2026-01-05", "Snow **all** day.")]),
        ("2022-03-16.md", "- [[2022-04-09]] is a fair\n- Dal", [("2022-04-09", "is a fair"), ("2022-04-09", "Dal")]),
        ("d.md", "# Diary 2019\n## 3 March\nRain.", [(None, "Diary 2019"), ("3 march", "Rain.")]),
        ("d.txt", "Date: 2026-01-01\nRain.", [(None, "Date: 2026-01-01\nRain.")]),
        ("d.csv", "Date,Entry\n13/01/2026,Moved house", [(None, "Date,Entry\n13/01/2026,Moved house")]),
    ],
)  # fmt: skip
def test_what_an_earlier_release_imported_is_not_doubled_and_can_be_removed(app, name, text, entries):
    store_as_format_2_did(app, name, entries)
    assert take(app, {name: text}).added == 0

    (earlier,) = app.memory.imports.all()
    app.memory.forget(app.memory.imports.memories_of(earlier.id), for_good=False)
    assert stored(app) == []
    assert take(app, {name: text}).added


def test_the_same_words_on_a_new_day_or_in_another_diary_are_new_after_an_earlier_release(app):
    store_as_format_2_did(app, "d.md", [("3 march", "Rain."), ("4 march", "A long walk by the river with Bo.")])
    grown = "# 2019\n## 3 March\nRain.\n## 4 March\nA long walk by the river with Bo.\n## 5 March\nRain."

    assert take(app, {"d.md": "# 2021-07-01\nRain."}, preview=True).added == 1
    assert take(app, {"d.md": grown}).added == 1
    assert stored(app)[-1] == ("2019-03-05", "Rain.")
