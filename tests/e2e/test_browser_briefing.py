from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from policies.values import Reading, Value
from tests.support.briefings import a_small_day, find_stories_by_hashtag
from tests.support.browsers import press
from tests.support.posts import make_post, receive


@pytest.fixture
def visited(visit, monkeypatch):
    find_stories_by_hashtag(monkeypatch)
    app, page = visit()
    app.values.save(Value("", "More herons", Reading("raise", words=("herons",))))
    page.set_viewport_size({"width": 375, "height": 700})
    return app, page


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def test_a_day_is_caught_up_on_by_keyboard_alone(visited):
    app, page = visited
    day = a_small_day(app)
    page.goto("/")
    stories = page.locator(".story")
    expect(stories).to_have_count(2)

    keys(page, "j", "s")
    expect(page.get_by_text("Saved for later.")).to_be_visible()
    keys(page, "e")
    expect(stories.first).to_be_focused()
    assert (app.unanswered.waiting(), app.saved.ids()) == ([], set(day["answer"]))

    keys(page, "o")
    expect(stories.first.locator(".post")).to_have_count(4)
    keys(page, "j")
    expect(stories.first.locator(".post").first).to_be_focused()
    keys(page, "e")
    expect(stories).to_have_count(1)
    expect(stories).to_be_focused()
    expect(page.locator("#undo")).to_contain_text("Marked as read: 4.")
    keys(page, "u")
    expect(stories).to_have_count(2)

    stories.first.focus()
    keys(page, "Tab", "Tab", "Tab", "Enter")
    expect(page.get_by_text("Mute the story “ferry”")).to_be_visible()
    keys(page, "Tab", "Enter")
    expect(stories).to_have_count(1)
    expect(page.locator("#undo")).to_contain_text("Added to your values: Mute the story “ferry”")
    keys(page, "u")
    expect(stories).to_have_count(2)
    assert len(app.values.all()) == 1


def test_one_tap_dismisses_the_rest_in_the_feed_and_spares_what_came_since(visited):
    app, page = visited
    day = a_small_day(app)
    page.goto("/feed")
    expect(page.get_by_text("Lentil soup")).to_be_visible()
    late = receive(app, "Just in")
    press(page, "Dismiss the rest")
    expect(page.get_by_text("Lentil soup")).to_have_count(0)
    assert set(app.feed.place.unread()) == {*day["ferry"], *day["comet"], *day["answer"], *late}
    press(page, "Undo")
    expect(page.get_by_text("Lentil soup")).to_be_visible()


def test_a_post_that_is_on_the_page_twice_is_corrected_and_saved_in_both_places(visited):
    app, page = visited
    post_id = a_small_day(app)["comet"][0]
    page.goto("/feed")
    page.get_by_text("3 posts", exact=True).click()
    both = page.locator(f'.post[data-id="{post_id}"]')
    expect(both).to_have_count(2)
    press(both.first, "Save for later")
    expect(both.last.locator(".save")).to_have_attribute("aria-pressed", "true")
    both.last.get_by_text("Why?").click()
    press(both.last, "Raise it")
    expect(both.and_(page.locator(".raise"))).to_have_count(2)
    page.get_by_role("link", name="Saved", exact=True).click()
    expect(page.locator(".post")).to_have_count(1)


def test_a_summary_appears_when_it_is_ready_and_is_marked(visited, monkeypatch):
    app, page = visited
    a_small_day(app)
    glance = app.glancer.glance()
    monkeypatch.setattr(app.glancer, "glance", lambda: replace(glance, summarising=True))
    page.clock.install()
    page.goto("/")
    expect(page.locator(".story")).to_have_count(2)
    summary = list(app.talk("Hello there"))[-1].reply
    glance.briefing.stories[0] = replace(glance.briefing.stories[0], summary=summary)
    page.clock.run_for(9000)
    gist = page.locator(".gist").first
    expect(gist).to_contain_text(f"Summary of their words {summary.text}")
    expect(gist.get_by_role("img", name="Written by an AI:")).to_be_visible()


def test_a_briefing_that_waits_for_verdicts_fills_by_itself(visited):
    app, page = visited
    with app.home.lock("work"):
        app.values.save(Value("", "No gloom", Reading("fold", "gloom")))
        receive(app, *(f"Crews strike, says {who} #ferry" for who in ("Al", "Bo", "Cy")))
        page.goto("/")
        expect(page.locator(".headline")).to_contain_text("still reading")
        expect(page.locator(".story")).to_have_count(0)
    expect(page.locator(".story")).to_have_count(1)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_in_an_opened_briefing_on_a_phone(visited, theme):
    app, page = visited
    receive(app, *(f"herons {number}" for number in range(4)), make_post("herons " + "w" * 200, warning="Birds"))
    receive(app, "See https://news.example/soup", "Look at https://news.example/soup")
    a_small_day(app)
    page.emulate_media(color_scheme=theme)
    page.goto("/")
    page.locator(".story").last.get_by_role("button", name="Mark read").click()
    expect(page.locator(".story")).to_have_count(1)
    for handle in (".whole-post", ".story .opens", ".theme", ".further", ".stance"):
        page.locator(f"{handle} > summary").first.click()
    expect(page.locator(".opened")).to_have_count(4)
    found = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
