"""Forms keep what was typed, save what they show and explain a mistake in place, in real Chromium."""

import tomllib
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.support.browsers import press
from tests.support.days import days_pass
from tests.support.model_servers import OllamaStub
from tests.support.posts import receive


def section(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def mistake_beside(field):
    expect(field).to_have_attribute("aria-invalid", "true")
    return field.page.locator(f"#{field.get_attribute('aria-errormessage')}")


def saved(app):
    return tomllib.loads(app.home.config.read_text())


def test_saving_one_form_keeps_the_changes_and_the_mistakes_in_another(visit):
    app, page = visit()
    page.goto("/settings/feed")
    page.get_by_label("Work by the clock").uncheck()
    page.get_by_label("Time zone").fill("America/New York")
    page.get_by_label("Seconds between syncs").fill("")
    press(section(page, "Schedule"), "Save")
    page.get_by_label("Reading budget").fill("40")
    press(section(page, "Feed"), "Save")
    expect(page.get_by_text("Saved, and in force.")).to_be_visible()

    assert saved(app) == {"feed": {"daily_budget": 40}}
    expect(section(page, "Feed").get_by_role("button", name="Save")).to_be_focused()
    expect(mistake_beside(page.get_by_label("Seconds between syncs"))).to_have_text("Enter a number.")
    page.get_by_label("Seconds between syncs").fill("600")
    expect(page.get_by_role("alert")).to_have_count(0)
    press(section(page, "Schedule"), "Save")
    expect(page.get_by_label("Time zone")).to_have_value("America/New_York")
    assert saved(app)["schedule"] == {"enabled": False, "sync_seconds": 600}


def test_typing_goes_on_where_it_was_when_a_slow_save_redraws_the_page(visit):
    _, page = visit()
    held = []
    page.goto("/settings/companion")
    page.route("**/api/v1/settings", lambda route: held.append(route))
    page.get_by_label("Long means").fill("45")
    press(section(page, "Care"), "Save")
    persona = page.get_by_label("How Guardian speaks")
    persona.fill("Be brief.")
    for _ in "brief.":
        page.keyboard.press("ArrowLeft")
    held[0].continue_()
    expect(page.get_by_text("Saved, and in force.")).to_be_visible()
    page.keyboard.type("very ")

    expect(persona).to_have_value("Be very brief.")


def test_a_redraw_leaves_open_what_was_open_and_keeps_words_typed_under_another_post(visit):
    app, page = visit()
    first, second = receive(app, "Herons", "Soup")
    page.goto("/feed")
    for post in (first, second):
        page.locator(f"#post-{post} .why > summary").click()
    page.locator(f"#post-{second} [name=because]").fill("half a thought")
    page.evaluate("import('/static/js/parts.js').then(({ refresh }) => refresh(document.querySelector('main')))")

    expect(page.locator(".why[open]")).to_have_count(2)
    expect(page.locator(f"#post-{second} [name=because]")).to_be_focused()
    expect(page.locator(f"#post-{second} [name=because]")).to_have_value("half a thought")
    expect(page.locator(f"#post-{first} [name=because]")).to_have_value("")


def test_what_the_server_refuses_is_explained_beside_its_field(visit):
    app, page = visit()
    page.expected_errors.append("422")
    page.goto("/settings/feed")
    for label, title, typed, said in [
        ("Time zone", "Schedule", "Atlantis", "Name a time zone, such as Europe/Lisbon."),
        ("Days to keep a post", "Feed", "99999", "Enter a number of 36,500 or less."),
        ("Days to keep a post", "Feed", "2.5", "Enter a whole number."),
    ]:
        page.get_by_label(label).fill(typed)
        press(section(page, title), "Save")
        expect(mistake_beside(page.get_by_label(label))).to_have_text(said)
        expect(page.get_by_label(label)).to_be_focused()
    assert not app.home.config.exists()


def test_keeping_posts_for_less_long_says_how_many_go_and_asks_first(visit, now):
    app, page = visit(feed={"keep_days": 3650})
    receive(app, "Herons", "Soup")
    days_pass(app, now, 3)
    receive(app, "Egrets")
    page.goto("/settings/feed")
    days, page.agrees = page.get_by_label("Days to keep a post"), False
    days.fill("")
    days.press("Enter")
    expect(mistake_beside(days)).to_have_text("Enter a number.")
    days.fill("2")
    days.press("Enter")
    expect(page.get_by_text("Nothing was changed.")).to_be_visible()
    assert page.asked == ["Keep posts for only 2 days? That deletes 2 older posts now, for good."]
    assert not app.home.config.exists()

    page.agrees = True
    days.press("Enter")
    expect(page.get_by_text("Saved, and in force.")).to_be_visible()
    assert saved(app) == {"feed": {"keep_days": 2}}


def test_the_model_that_the_form_shows_is_the_one_that_is_saved(visit, monkeypatch):
    for name in ("BACKEND", "NAME", "URL"):
        monkeypatch.delenv(f"GUARDIAN_MODEL__{name}")
    with OllamaStub("big:9b", "tiny:1b") as ollama:
        monkeypatch.setenv("OLLAMA_HOST", ollama.url)
        app, page = visit(model={"backend": "none", "name": "tiny:1b"})
        app.home.config.write_text('[model]\nbackend = "none"\nname = "tiny:1b"\n')
        page.expected_errors.append("422")
        page.goto("/settings/companion")
        page.get_by_label("Runs in").select_option("embedded")
        press(section(page, "Language model"), "Save")
        expect(mistake_beside(page.get_by_label("Model", exact=True))).to_contain_text("one of Ollama's")
        page.get_by_label("Runs in").select_option("ollama")
        press(section(page, "Language model"), "Save")
        expect(page.get_by_text("Saved, and in force.")).to_be_visible()

    expect(page.get_by_label("Model", exact=True)).to_have_value("tiny:1b")
    assert saved(app) == {"model": {"backend": "ollama", "name": "tiny:1b"}}


def test_allowing_a_permission_leads_back_to_its_page_with_it_on(visit, mastodon):
    app, page = visit(feed={"pictures": False})
    page.allowed.add(urlsplit(mastodon.url).netloc)
    page.get_by_label("Your Mastodon server").fill(mastodon.url)
    press(page, "Sign in")
    page.get_by_role("button", name="(@me)").click()
    page.wait_for_url("**/welcome")
    for path, button, said, filters_are_on in [
        ("/settings/account", "Allow them", "Posts have these buttons.", False),
        ("/settings/apps", "Allow it, and turn it on", "This is on.", True),
    ]:
        page.goto(path)
        press(page, button)
        page.get_by_role("button", name="(@me)").click()
        expect(page.get_by_text(said)).to_be_visible()
        assert (urlsplit(page.url).path, app.filter_sync.state().enabled) == (path, filters_are_on)
