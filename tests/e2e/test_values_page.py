from playwright.sync_api import expect

from policies.values import Reading, Value
from tests.e2e.test_accessibility import faults_of
from tests.support.browsers import press
from tests.support.mastodon_stub import TOKEN, Answer, MastodonStub
from tests.support.posts import make_post, receive
from tests.support.readings import with_fixed_readings


def add(page, statement):
    page.get_by_label("What do you want more of").fill(statement)
    press(page, "Add")


def test_a_value_is_previewed_as_it_is_typed_then_counted_changed_reverted_and_snoozed(visit):
    app, page = visit()
    page.expected_errors.append("422")
    receive(app, "The football was dull", "Soup")
    page.goto("/values")
    page.get_by_label("What do you want more of").fill("No football")
    expect(page.get_by_text("It would change 1 of your 2 recent posts.")).to_be_visible()
    press(page, "Add")
    expect(page.get_by_text("It catches 1 of your 2 recent posts.", exact=True)).to_be_visible()
    expect(page.get_by_label("Subject", exact=True)).to_be_hidden()

    page.get_by_text("Change it").click()
    page.get_by_label("Your sentence").fill("No tennis")
    page.get_by_text("Set it by hand").click()
    page.get_by_label("Except", exact=True).fill("the cup, @ann")
    page.get_by_label("Written by").fill("Ola Berg")
    for name in ("Saturday", "Sunday"):
        page.get_by_label(name).check()
    press(page, "Save")
    expect(page.locator(".mistake")).to_contain_text("Write a handle")
    page.get_by_label("Written by").fill("")
    press(page, "Save")
    expect(page.locator(".meaning")).to_contain_text("about “tennis”, except “the cup”, “@ann”, at weekends.")
    expect(page.get_by_text("It catches none of your 2 recent posts.", exact=True)).to_be_visible()

    page.get_by_text("History").click()
    press(page, "Go back to this")
    expect(page.get_by_text("1 folded in 14 days")).to_be_visible()
    page.get_by_text("Snooze", exact=True).click()
    press(page, "For an hour")
    expect(page.get_by_text("Snoozed until 10:00")).to_be_visible()


def test_a_question_is_answered_and_a_new_reading_taken_on_the_page(visit):
    app, page = visit()
    with_fixed_readings(app)
    receive(app, make_post("Hello", author="ola@north.example"))
    app.values.save(Value("", "hide boosts", Reading("fold", "boosts")))
    app.store.db.rows("UPDATE value_revisions SET is_outdated = 1")
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto("/values")
    add(page, "hide Ola")
    expect(page.locator("#announcer")).to_have_text("Saved, with one question for you.")
    expect(page.get_by_text("Guardian would read this otherwise now")).to_be_visible()
    assert faults_of(page) == []

    press(page, "Ola Berg")
    expect(page.locator("#value-2 .catch")).to_have_text("It catches 1 of your 1 recent post.")
    press(page, "Use the new reading")
    expect(page.locator("#value-1 .meaning")).to_have_text("Folds posts that are boosts.")
    add(page, "hide boosts")
    expect(page.locator("#announcer")).to_have_text("You hold this value already.")
    expect(page.locator("#value-1")).to_be_focused()


def test_the_first_run_outlasts_a_reload_and_a_failed_sync(visit):
    app, page = visit()
    page.expected_errors.append("503")
    with MastodonStub() as server:
        app.accounts.connect(server.url, TOKEN)
        server.answers["/api/v1/timelines/home"] = Answer(500, {})
        page.goto("/welcome")
        expect(page.get_by_role("button", name="Try again")).to_be_visible()
        for question, answer in {"about yourself": "I teach", "more of": "herons"}.items():
            page.get_by_label(question).first.fill(answer)
            page.keyboard.press("Enter")
        page.reload()
        expect(page.get_by_label("more of")).to_have_value("herons")
        for _ in range(2):
            press(page, "Next")
        page.get_by_label("A value").last.fill("No football")
        page.reload()
        expect(page.get_by_label("A value").nth(1)).to_have_value("No football")

        expect(page.get_by_role("button", name="Try again")).to_be_visible()
        del server.answers["/api/v1/timelines/home"]
        press(page, "Try again")
        expect(page.get_by_text("Your timeline is here.")).to_be_visible()
        assert app.values.all() == []
        press(page, "Keep these, and read my feed")
        page.wait_for_url("/feed?anyway=true")
    assert [value.statement for value in app.values.all()] == ["More herons", "No football"]
    assert page.evaluate("sessionStorage.getItem('guardian-first-run')") is None
