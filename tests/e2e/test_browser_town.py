import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browsers import press
from tests.support.town_pages import NEWS, hamlet
from tests.support.towns import Actor


@pytest.fixture
def model():
    return Actor()


def check_with_axe(page):
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
    assert [(each["id"], each["nodes"][0]["html"]) for each in Axe().run(page).response["violations"]] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def upload(page, scenario):
    page.get_by_label("Scenario", exact=False).first.select_option(label="A file of my own")
    file = {"name": "mine.toml", "mimeType": "text/plain", "buffer": scenario.encode()}
    page.get_by_label("Scenario file").set_input_files(file)
    page.get_by_label("Residents").fill("3")


def test_on_a_phone_by_keyboard_a_town_is_watched_and_a_resident_interviewed(visit):
    _, page = visit()
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")
    page.goto("/town/new")
    upload(page, hamlet())
    page.get_by_label("Days").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator("#progress")).to_contain_text("Done.")

    slider, heard = page.get_by_role("slider", name="Time"), page.locator(".figure.heard")
    slider.press("End")
    expect(slider).to_have_attribute("aria-valuetext", "Tuesday 22:00")
    expect(heard).to_have_count(3)
    slider.fill("900")
    slider.press("ArrowRight")
    expect(slider).to_have_attribute("aria-valuetext", "Tuesday 07:00")
    page.get_by_role("button", name="Half an hour back").press("Enter")
    expect(slider).to_have_attribute("aria-valuetext", "Monday 22:00")
    slider.press("Home")
    expect(heard).to_have_count(1)
    expect(page.locator("#whereabouts h3")).to_have_text(["Barn", "Hut"])
    check_with_axe(page)

    page.locator("#whereabouts").get_by_role("link", name="Bo", exact=True).press("Enter")
    expect(page.get_by_role("heading", name="Bo", exact=True)).to_be_focused()
    question, answer = page.get_by_label("Ask Bo"), page.locator(":focus[id^=answer-]")
    question.fill("What of the comets?")
    question.press("Enter")
    expect(answer).to_contain_text("No, nothing.")
    question.fill("What of the comets?")
    slider.press("End")
    expect(page.locator("[id^=memory-]", has_text=NEWS).first).to_be_visible()
    question.press("Enter")
    expect(answer).to_contain_text(NEWS)
    expect(question).to_have_value("")
    question.fill("Are you a real human?")
    question.press("Enter")
    expect(answer).to_contain_text("Bo is a character in a simulation")
    check_with_axe(page)

    page.reload()
    expect(slider).to_have_attribute("aria-valuetext", "Tuesday 22:00")
    expect(page.locator("[id^=visit-]")).to_have_count(2)


def test_a_rehearsal_is_started_paused_resumed_played_read_and_removed(visit, model):
    _, page = visit()
    page.expected_errors.append("422")
    go_on = threading.Event()
    model.before_each = lambda: go_on.wait(1)
    page.goto("/town/new?rehearse=true")
    upload(page, hamlet().replace('home = "Hut"', 'home = "Hat"'))
    page.get_by_label("Seeds").fill("1")
    page.get_by_label("Rule", exact=True).fill("No comets")
    press(page, "Start the rehearsal")
    expect(page.get_by_role("alert")).to_contain_text("no place is named “Hat”")
    check_with_axe(page)
    upload(page, hamlet())
    press(page, "Start the rehearsal")
    press(page, "Pause the run")
    expect(page.locator("#progress")).to_contain_text("Paused")
    go_on.set()
    press(page, "Resume")
    expect(page.locator("#progress")).to_contain_text("Done.")
    expect(page.locator("#clock")).to_have_text("Monday 22:00")

    ann = page.locator(".figure").first
    at_home = ann.get_attribute("style")
    press(page, "Play")
    expect(page.locator("#whereabouts h3")).to_have_text(["Inn"])
    press(page, "Pause")
    assert ann.get_attribute("style") != at_home
    ann.click()
    expect(page.locator("#shown")).to_have_text("Ann")
    page.get_by_role("link", name="Timeline").click()
    page.get_by_role("slider").press("End")
    page.get_by_role("link", name="Seed 1, with the rule").click()
    expect(page.locator(".is-folded").first).to_contain_text("Folded")
    check_with_axe(page)
    page.get_by_role("link", name="Report", exact=True).click()
    expect(page.locator(".caveat")).to_contain_text("no forecast")
    check_with_axe(page)

    press(page, "Remove")
    page.wait_for_url("/town/recording")
    assert [each.partition(",")[0] for each in page.asked] == ["Remove this town"]
