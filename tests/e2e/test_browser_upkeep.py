"""Plans, files and settings, in real Chromium."""

import tomllib
from datetime import timedelta
from pathlib import Path

from playwright.sync_api import expect

from guardian.store.memories import NewMemory
from tests.support.browsers import press
from tests.support.processes import wait_for


def saved_by(page, button):
    with page.expect_download() as download:
        press(page, button)
    return Path(download.value.path())


def test_the_plan_is_edited_and_saved_as_a_calendar(visit):
    _, page = visit()
    press(page, "Skip the introduction")
    press(page, "Plan the day")
    expect(page.locator(".agenda .reading")).to_have_count(2)
    page.get_by_text("Change the plan").click()
    page.get_by_role("button", name="Remove").first.click()
    press(page, "Add a block")
    for label, typed in {"From": "15:00", "To": "16:00", "What for": "Walk by the river"}.items():
        page.locator("[data-item=blocks]").last.get_by_label(label).fill(typed)
    press(page, "Save the times")
    expect(page.locator(".agenda li")).to_contain_text(["Walk by the river", "18:30", "Quiet hours"])
    assert "Walk by the river" in saved_by(page, "Calendar file").read_text()


def test_a_memory_is_added_and_another_is_edited(visit):
    app, page = visit()
    app.memory.add([NewMemory("note", "I met Zoë at the café.", app.clock.now() - timedelta(days=9))])
    page.goto("/memory/add")
    page.get_by_label("Something to remember").fill("I moved house.")
    press(page, "Remember it")
    page.locator(".memory", has_text="Zoë").get_by_role("link", name="Edit").click()
    page.get_by_text("Edit", exact=True).click()
    page.get_by_role("textbox").fill("I met Zoë in the park.")
    press(page, "Save")
    expect(page.locator(".lead")).to_have_text("I met Zoë in the park.")
    assert [each.text for each in app.memory.newest(5)] == ["I moved house.", "I met Zoë in the park."]


def test_only_the_settings_that_were_changed_are_saved_and_a_wrong_one_is_explained(visit):
    app, page = visit()
    page.goto("/settings/feed")
    page.get_by_label("Show pictures").uncheck()
    page.get_by_label("Reading budget").fill("40")
    page.get_by_role("button", name="Save").first.click()
    expect(page.get_by_text("Saved, and in force.")).to_be_visible()
    assert tomllib.loads(app.home.config.read_text()) == {"feed": {"pictures": False, "daily_budget": 40}}
    page.expected_errors.append("422")
    page.get_by_label("Time zone").fill("Atlantis")
    page.get_by_role("button", name="Save").last.click()
    expect(page.get_by_role("alert")).to_contain_text("Europe/Lisbon")


def test_what_is_exported_from_the_demo_restores_into_an_empty_guardian(visit):
    app, page = visit(demo=True)
    app.values.state("No football")
    page.goto("/settings/data")
    archive, values = saved_by(page, "Export"), saved_by(page, "Export values")
    page.goto("/settings/account")
    press(page, "Leave the demo")
    page.get_by_role("link", name="Restore from an archive").click()
    page.get_by_label("An archive").set_input_files(archive)
    press(page, "Restore")
    expect(page.get_by_text("Restored. Values: 3.")).to_be_visible()
    page.get_by_label("A file of values").set_input_files(values)
    press(page, "Import")
    expect(page.get_by_text("Added: 0. Updated: 0. Unchanged: 3.")).to_be_visible()


def test_a_click_favourites_on_the_users_server_and_filter_sync_is_turned_on_in_settings(visit, mastodon):
    app, page = visit(feed={"pictures": False})
    status_id = mastodon.post("Herons")
    mastodon.post("The football was dull")
    app.accounts.connect(mastodon.url, "me_token")
    app.values.state("No football")
    app.syncer.sync()
    page.goto("/feed")
    press(page.locator(".post", has_text="Herons"), "Favourite")
    expect(page.get_by_role("button", name="Favourite", pressed=True)).to_be_focused()
    assert mastodon.me.get(f"statuses/{status_id}").json()["favourited"]
    assert app.store.corrections.newest(1) == []

    page.goto("/settings/account")
    expect(page.get_by_text("Posts have these buttons.")).to_be_visible()
    page.goto("/settings/apps")
    press(page, "Turn on")
    wait_for(lambda: app.filter_sync.state().filters)
    page.reload()
    page.get_by_label("Title for “No football”").fill("Sport")
    press(page, "Save the titles")
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert [each.name for each in app.filter_sync.state().filters] == ["Sport"]
