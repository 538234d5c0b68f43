"""A browser's session is its own, in real Chromium."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import httpx
from playwright.sync_api import expect

from guardian.app import Guardian
from guardian.home import Home
from guardian.web.server import serving_briefly
from tests.support.browsers import follow_a_link, press
from tests.support.posts import receive


@contextmanager
def another_local_server():
    """Yields its address, and the headers of each request that it gets."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            received.append(dict(self.headers))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", received
        server.shutdown()


def origin_of(page):
    return page.evaluate("location.origin")


def test_what_another_local_server_receives_opens_nothing(visit):
    app, page = visit()
    app.values.state("More herons")
    guardian = origin_of(page)
    with another_local_server() as (url, received):
        page.allowed.add(urlsplit(url).netloc)
        page.goto(url)
        assert page.evaluate("localStorage.length") == 0
    headers = received[0] | {"Host": urlsplit(guardian).netloc}
    assert "guardian_" in headers["Cookie"]

    with httpx.Client(base_url=guardian, headers=headers, trust_env=False) as replay:
        assert "herons" not in replay.get("/values").text
        for path in ("/values", "/api/v1/values", "/api/v1/export", "/api/v1/digest.atom"):
            assert replay.get(path, headers={"X-Guardian-Page": "1"}).status_code == 401
    page.goto("/values")
    expect(page.get_by_role("heading", name="More herons")).to_be_visible()


def test_two_guardians_do_not_sign_each_other_out(visit, tmp_path):
    app, page = visit()
    second = Guardian(Home(tmp_path / "second"), app.settings, app.models, app.clock)
    with serving_briefly(second) as url:
        page.allowed.add(urlsplit(url).netloc)
        first_url = origin_of(page)
        follow_a_link(page, url, second)
        for each, home in ((url, second.home), (first_url, app.home)):
            page.goto(f"{each}/settings/data")
            expect(page.locator(".lede code")).to_have_text(str(home.data))


def test_a_browser_signed_out_from_another_keeps_its_words_until_it_is_back(visit, chromium):
    app, page = visit()
    page.expected_errors.append("401")
    page.goto("/memory/add")
    page.get_by_label("Something to remember").fill("I moved house.")
    with chromium.new_context() as elsewhere:
        other = elsewhere.new_page()
        follow_a_link(other, origin_of(page), app)
        other.goto(f"{origin_of(page)}/settings/apps")
        press(other.locator(".entry", has_text="Signed in", has_not_text="This one"), "Sign out")
        expect(other.get_by_text("Signed out.")).to_be_visible()
    press(page, "Remember it")
    expect(page.get_by_role("alert")).to_contain_text("This browser is not signed in.")

    follow_a_link(page.context.new_page(), origin_of(page), app)
    press(page, "Remember it")
    expect(page.locator(".memory")).to_contain_text("I moved house.")
    page.goto("/settings/apps")
    press(page.locator(".entry", has_text="This one"), "Sign out")
    expect(page.get_by_role("heading", name="Sign in first")).to_be_visible()


def test_a_page_opens_as_any_other_does_and_loads_no_strangers_picture(visit):
    app, page = visit()
    assert urlsplit(page.url)[2:4] == ("/welcome", "")
    receive(app, *(f"Herons, sighting {number}" for number in range(12)))
    page.goto("/feed?show=all")
    page.evaluate("scrollTo(0, 600)")
    page.get_by_role("link", name="Values", exact=True).evaluate("(link) => link.click()")
    page.wait_for_url("**/values")
    page.go_back()
    expect(page.locator("html")).to_have_js_property("scrollTop", 600)

    page.expected_errors.append("Content Security")
    with another_local_server() as (url, received):
        page.allowed.add(urlsplit(url).netloc)
        page.evaluate("(src) => new Promise((onerror) => Object.assign(new Image(), { src, onerror }))", url)
    assert received == []


def test_the_api_token_opens_pages_and_their_buttons_work(visit, chromium):
    app, page = visit()
    with chromium.new_context(extra_http_headers={"Authorization": f"Bearer {app.home.api_token()}"}) as context:
        program = context.new_page()
        program.goto(f"{origin_of(page)}/settings/feed")
        program.get_by_label("Reading budget").fill("40")
        program.keyboard.press("Enter")
        expect(program.get_by_text("Saved, and in force.")).to_be_visible()
