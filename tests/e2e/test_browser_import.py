"""Importing a diary, in real Chromium."""

from playwright.sync_api import expect

from tests.support.browsers import press
from tests.support.diaries import stored


def choose(page, name, content):
    page.get_by_label("Files", exact=True).set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_a_table_is_asked_about_previewed_imported_and_removed(visit):
    app, page = visit()
    page.goto("/memory/add")
    choose(page, "diary.csv", "Date;Entry\r\n03/01/2026;I met Zoë.\r\n04/02/2026;Snow.\r\n".encode("utf-16"))
    expect(page.get_by_text("In “03/01/2026”, which comes first?")).to_be_visible()
    press(page, "The day is first")
    expect(
        page.get_by_text("Memories to add: 2. The entries run from 3 January 2026 to 4 February 2026.")
    ).to_be_visible()
    assert stored(app) == []

    press(page, "Import")
    expect(page.locator("#imports .card")).to_contain_text("diary.csv")
    assert stored(app) == [("2026-01-03", "I met Zoë."), ("2026-02-04", "Snow.")]

    press(page, "Remove")
    expect(page.get_by_text("Nothing yet.")).to_be_visible()
    assert (page.asked, stored(app)) == (["This deletes 2 memories of yours, for good. Go ahead?"], [])


def test_a_folder_is_imported_after_a_file_that_is_no_text(visit, tmp_path):
    app, page = visit()
    page.expected_errors.append("422")
    for name, content in {"journals/2026_01_05.md": b"- Snow", ".trash/old.md": b"Old", "assets/a.png": b"\0"}.items():
        (file := tmp_path / "Graph" / name).parent.mkdir(parents=True)
        file.write_bytes(content)
    page.goto("/memory/add")
    choose(page, "diary.pdf", b"%PDF-1.7")
    expect(page.get_by_role("alert")).to_contain_text("diary.pdf is not plain text.")

    page.get_by_label("Or a folder").set_input_files(tmp_path / "Graph")
    press(page, "Import")
    expect(page.get_by_text("Memories added: 1.")).to_be_visible()
    assert stored(app) == [("2026-01-05", "Snow")]
