"""Commitments, reminders and facts, in real Chromium."""

from playwright.sync_api import expect

from tests.e2e.test_accessibility import faults_of
from tests.support.browsers import press
from tests.support.calendars import SAMPLES, agenda


def test_a_commitment_is_added_rings_in_an_open_page_and_is_changed(visit, now):
    app, page = visit()
    app.acquaintance.confirm([], "")
    page.clock.install()
    page.goto("/")
    new = page.locator("#new-commitment")
    new.get_by_text("Add one").click()
    new.get_by_label("What").fill("Dentist <b>")
    new.get_by_label("From").fill("10:00")
    new.get_by_label("Repeats").select_option("Every week")
    press(new, "Add")
    expect(page.locator("#plan")).to_contain_text("Dentist <b>")

    now.advance(minutes=46)
    new.get_by_label("What").fill("Half typed")
    page.clock.fast_forward(10_000)
    banner = page.get_by_role("region", name="Reminders")
    expect(banner).to_contain_text("Dentist <b> Mon 2 Mar, 10:00")
    expect(new.get_by_label("What")).to_be_focused()
    page.goto("/commitments")
    assert faults_of(page) == []
    press(banner, "Dismiss Dentist <b>")
    expect(banner).to_be_hidden()

    page.reload()
    page.get_by_text("Change Dentist").click()
    press(page, "Skip Mon 2 Mar")
    expect(page.get_by_role("button", name="Put back Mon 2 Mar")).to_be_visible()
    page.locator(".commitment").get_by_label("From").fill("11:00")
    press(page, "Save for every time")
    expect(page.get_by_text("Mon 9 Mar, 11:00, and every week")).to_be_visible()
    press(page, "Remove")
    expect(page.get_by_text("Nothing yet.")).to_be_visible()
    assert page.asked == ["Remove “Dentist <b>”, every time?"]


def test_a_calendar_is_imported_a_block_renames_its_event_and_a_fact_is_edited(visit):
    app, page = visit()
    app.acquaintance.confirm([], "")
    page.goto("/settings/reminders")
    page.get_by_label("An .ics file").set_input_files(SAMPLES / "google.ics")
    press(page, "Import")
    expect(page.get_by_text("Added: 4.")).to_be_visible()
    expect(page.get_by_text("Imported events: 4")).to_be_visible()
    assert faults_of(page) == []

    page.goto("/?day=2026-03-04")
    page.get_by_text("Change the plan").click()
    page.get_by_label("What for").fill("Dr Lee")
    press(page, "Save the times")
    expect(page.locator(".agenda")).to_contain_text("Dr Lee")
    assert "03-04 14:00-14:30 Dr Lee" in agenda(app)

    app.facts.state("home", "Leeds")
    page.goto("/memory/about-you")
    page.get_by_text("Change home: Leeds").click()
    page.locator(".fact").get_by_label("What is so").fill("York")
    press(page.locator(".fact"), "Save")
    expect(page.get_by_text("Before home: York")).to_be_visible()
    assert faults_of(page) == []


def test_what_a_reply_noted_is_undone_by_its_button(visit):
    app, page = visit()
    page.goto("/chat")
    page.get_by_label("Your message").fill("I have the dentist tomorrow at 3pm. I am allergic to peanuts.")
    press(page, "Send")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert "\nRemembered: " in page.locator(".turn.reply .words").inner_text()
    assert (len(agenda(app)), faults_of(page)) == (1, [])

    press(page, "Undo")
    expect(page.locator(".turn.reply").first.get_by_text("Undone", exact=True)).to_be_visible()
    assert (agenda(app), app.facts.standing()) == ([], [])
