import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.processes import settled

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture
def page(missing):
    program = shutil.which("chromium") or shutil.which("chromium-browser") or missing("needs Chromium on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)
        yield page


def test_a_browser_signs_in_states_a_value_corrects_and_chats_without_asking_any_other_host(guardian, page, mastodon):
    requested, errors = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("console", lambda line: line.type == "error" and errors.append((line.location["url"], line.text)))
    page.on("pageerror", lambda error: errors.append((page.url, error.message)))
    mastodon.post("The government lost the vote in parliament, and the opposition is calling for an election.")

    with guardian.serving() as server:
        page.goto(server.link)
        page.get_by_label("Your Mastodon server").fill(mastodon.url)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("button", name="(@me)").click()
        page.wait_for_url(f"{server.url}/")
        page.get_by_label("What do you want more of").fill("No politics")
        with page.expect_navigation():
            page.get_by_role("button", name="Add").click()
        page.get_by_role("link", name="Feed", exact=True).click()
        with page.expect_navigation():
            page.get_by_role("button", name="Fetch new posts").click()
        settled(server.api)

        page.get_by_role("link", name="All", exact=True).click()
        page.get_by_text("Folded under No politics").click()
        page.get_by_text("Why?").click()
        page.get_by_role("button", name="Show it").click()
        page.get_by_text("Shown by your correction").click()
        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_text("Folded under No politics")).to_be_visible()

        page.get_by_role("link", name="Values").click()
        page.get_by_text("Change it").click()
        page.get_by_label("Except").fill("the budget, @ann")
        page.get_by_role("button", name="Save the reading").click()
        expect(page.get_by_text("except “the budget”, “@ann”")).to_be_visible()
        page.get_by_label("What do you want more of").fill("No tennis")
        page.get_by_role("button", name="Preview").first.click()
        expect(page.get_by_text("It would change 0 of")).to_be_visible()
        page.get_by_role("button", name="Keep this value").click()
        page.wait_for_url(f"{server.url}/values")
        expect(page.get_by_role("heading", name="No tennis")).to_be_visible()

        page.get_by_role("link", name="Chat").click()
        page.get_by_label("Your message").fill(f"I planted beans today. {HOSTILE}")
        page.get_by_role("button", name="Send").click()
        expect(page.locator("#chat")).to_have_attribute("aria-busy", "false")
        expect(page.locator("#turns .chat")).to_contain_text(HOSTILE)
        expect(page.locator("#turns .reply .ai")).to_be_visible()
        expect(page.locator("#turns .reply")).to_contain_text(server.api.get("outputs").json()["items"][0]["text"])

    elsewhere = {url.partition("?")[0] for url in requested if not url.startswith(f"{server.url}/")}
    assert elsewhere == {f"{mastodon.url}/oauth/authorize"}
    assert [error for error in errors if not error[0].startswith(mastodon.url)] == []
