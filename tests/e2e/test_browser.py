"""What a person does in the first days, in real Chromium. `visit` fails a test that asks any other host."""

import threading
from urllib.parse import urlsplit

from playwright.sync_api import expect

from connectors.errors import UnavailableError
from tests.support.browsers import press
from tests.support.mastodon_stub import TOKEN, MastodonStub
from tests.support.posts import MARKUP, hostile_status, make_post, receive, settle
from tests.support.processes import wait_for


def test_the_first_run_goes_from_sign_in_through_a_conversation_and_a_preview_to_the_feed(visit, mastodon):
    mastodon.post("Politics: the government lost the vote.")
    mastodon.post("Herons by the bridge this morning.")
    app, page = visit()
    page.allowed |= {f"{name}:{urlsplit(mastodon.url).port}" for name in ("127.0.0.1", "localhost")}  # Its media host.
    with app.downloads.track("a-model") as report:
        report(30_000_000, 120_000_000)
        expect(page.get_by_text("Downloading a-model: 30 of 120 MB")).to_be_visible()
    page.get_by_label("Your Mastodon server").fill(mastodon.url)
    press(page, "Sign in")
    page.get_by_role("button", name="(@me)").click()
    expect(page.get_by_text("Your timeline is here.")).to_be_visible()

    for question, answer in {
        "about yourself": "I teach",
        "more of": "herons",
        "less of": "politics",
        "wish": "",
    }.items():
        page.get_by_label(question).first.fill(answer)
        page.keyboard.press("Enter")
    expect(page.locator(".flip", has_text="the government lost")).to_contain_text("Folded")
    assert app.values.all() == []
    press(page, "Keep these, and read my feed")
    expect(page.get_by_role("heading", name="Briefing")).to_be_visible()
    assert page.get_by_text("Not judged yet").count() == 0
    settle(app)  # The close reading may have gone on when the page was drawn.
    page.reload()
    expect(page.get_by_text("You're caught up.")).to_be_visible()
    assert [value.statement for value in app.values.all()] == ["More herons", "Less politics"]
    assert app.memory.biography.get().text.startswith("I teach.")


def test_the_demo_is_one_click_from_the_first_page(visit):
    _, page = visit()
    press(page, "Try the demo")
    expect(page.get_by_role("heading", name="Needs your answer")).to_be_visible()
    page.goto("/feed?q=owl")
    owl = page.get_by_alt_text("A barn owl")
    owl.scroll_into_view_if_needed()
    expect(owl).not_to_have_js_property("naturalWidth", 0)
    expect(page.get_by_text("every person and post is fiction")).to_be_visible()


def test_a_correction_acts_in_place_and_can_be_undone_by_keyboard_alone(visit):
    app, page = visit()
    receive(app, *(make_post(text, author="bo@far.example") for text in ("Herons", "A gloomy thought", "Soup")))
    page.goto("/feed")
    for key in ("j", "j", "j", "k", "w", "Tab", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("just too dark")
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("Folded by your correction")).to_be_visible()
    expect(page.get_by_text("A gloomy thought")).to_be_hidden()
    assert [each.because for each in app.store.corrections.newest(5)] == ["just too dark"]
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("A gloomy thought")).to_be_visible()
    assert app.store.corrections.newest(5) == []

    page.keyboard.press("m")
    expect(page.get_by_text("Your place is marked.")).to_be_visible()
    page.reload()
    page.get_by_role("link", name="Go on from my place").click()
    expect(page.locator(".post .prose")).to_have_text(["A gloomy thought", "Herons"])
    press(page, "Mark all as read")
    expect(page.locator(".post")).to_have_count(0)


def test_a_key_acts_on_the_post_in_focus_and_not_on_one_within_it(visit):
    app, page = visit()
    _, outer = receive(app, "See https://news.example/herons", "Look at https://news.example/herons")
    page.goto("/feed")
    expect(page.locator(".post .post")).to_have_count(1)
    for key in ("j", "j", "w"):  # The briefing has the link first.
        page.keyboard.press(key)
    assert page.locator(".why[open]").evaluate("(why) => why.closest('.post').id") == f"post-{outer}"


def test_chat_streams_can_be_stopped_and_says_when_the_model_is_away(visit, model):
    go_on = threading.Event()

    def slowly():
        yield from ["That sounds good.", " Tell", " me"]
        go_on.wait(60)
        yield " more."

    _, page = visit()
    model.replies = [slowly(), "Well done."]
    page.goto("/chat")
    page.get_by_label("Your message").fill("I planted beans today.")
    page.keyboard.press("Enter")
    expect(page.locator(".turn.reply")).to_have_text("AI That sounds good.")
    expect(page.get_by_role("img", name="Written by an AI")).to_be_visible()
    press(page, "Stop")
    expect(page.get_by_text("Stopped.")).to_be_visible()
    go_on.set()

    model.down = UnavailableError(cause="The model is away.", fix="Run `ollama serve`.")
    page.expected_errors.append("503")
    page.get_by_label("Your message").fill("They are climbing already.")
    press(page, "Send")
    expect(page.get_by_role("alert")).to_have_text("The model is away. Run ollama serve.")
    expect(page.get_by_label("Your message")).to_have_value("They are climbing already.")


def test_an_action_in_chat_waits_for_a_yes_and_can_be_undone(visit):
    app, page = visit()
    receive(app, "Soup")
    page.goto("/chat")
    press(page, "Mute football for a week")
    press(page, "Send")
    expect(page.get_by_text("Waiting for your yes")).to_be_visible()
    assert app.values.all() == []
    press(page, "Yes, do it")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert [value.reading.subject for value in app.values.all()] == ["football"]
    press(page, "Undo")
    expect(page.get_by_role("heading", name="Undone")).to_be_visible()
    assert app.values.all() == []


def test_a_reply_is_not_scrolled_away_by_the_posts_that_come_with_it(visit):
    app, page = visit()
    app.values.state("More herons")
    receive(app, *(f"Herons, sighting {number}" for number in range(5)))
    wait_for(lambda: not app.status().pending)
    page.set_viewport_size({"width": 375, "height": 400})
    page.goto("/chat")
    page.get_by_label("Your message").fill("What did I miss?")
    press(page, "Send")
    expect(page.locator(".turn .post").last).to_be_visible()
    expect(page.locator(".turn.reply > .words")).to_be_in_viewport()


def test_forgetting_takes_a_memory_and_the_reply_to_it_off_every_page(visit, model):
    app, page = visit()
    model.replies = ["Quillon sounds kind."]
    list(app.talk("My neighbour Quillon lent me a ladder."))
    page.goto("/memory")
    press(page.locator(".memory", has_text="lent me a ladder"), "Forget")
    expect(page.get_by_text("Nothing is remembered yet.")).to_be_visible()
    for path in ("/chat", "/memory?q=ladder", "/log"):
        page.goto(path)
        expect(page.locator("main")).not_to_contain_text("Quillon")
    expect(page.get_by_text("Forgotten, at your wish.").first).to_be_visible()


def test_a_hostile_post_name_and_reply_stay_text_and_load_nothing(visit, model):
    app, page = visit()
    with MastodonStub() as server:
        app.accounts.connect(server.url, TOKEN)
        server.timelines["home"] = [hostile_status()]
        page.goto("/feed")
        press(page, "Fetch new posts")
        expect(page.locator(".name").first).to_contain_text(MARKUP)
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    expect(page.locator(".prose").last).to_contain_text(MARKUP)
    expect(page.locator(".post img, .prose form")).to_have_count(0)

    model.replies = [MARKUP]
    page.goto("/chat")
    page.get_by_label("Your message").fill(f"Repeat this: {MARKUP}")
    press(page, "Send")
    expect(page.locator(".turn.reply:not(.writing)")).to_contain_text(MARKUP)
    expect(page.locator("#turns img")).to_have_count(0)
