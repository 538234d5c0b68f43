"""A signed-in Chromium on a Guardian that runs in this process."""

from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx

from guardian.web.server import serving_briefly


@contextmanager
def visiting(chromium, app):
    """Fails if a page reports an error or reaches for any host but Guardian and those added to `page.allowed`."""
    with serving_briefly(app) as url, chromium.new_context(base_url=url) as context:
        app.worker.start()
        page, faults = context.new_page(), []
        page.allowed, page.expected_errors = {urlsplit(url).netloc}, []
        page.asked, page.agrees = [], True

        def watch(request):
            if urlsplit(request.url).netloc not in page.allowed:
                faults.append(f"It asked for {request.url}")

        def note(line):
            if line.type == "error" and (line.location["url"].startswith(url) or "Content Security" in line.text):
                faults.append(line.text)

        def answer(box):
            (page.asked if box.type == "confirm" else faults).append(box.message)
            (box.accept if page.agrees else box.dismiss)()

        context.on("request", watch)
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("dialog", answer)
        follow_a_link(page, url, app)
        yield page
        unexpected = [fault for fault in faults if not any(each in fault for each in page.expected_errors)]
        assert not unexpected, unexpected


def follow_a_link(page, url, app):
    headers = {"Authorization": f"Bearer {app.home.api_token()}"}
    page.goto(url + httpx.post(f"{url}/api/v1/browser-links", headers=headers, trust_env=False).json()["path"])


def press(within, name):
    button = within.get_by_role("button", name=name, exact=True)
    button.wait_for()
    button.page.wait_for_load_state()  # It does nothing until the page's scripts have run.
    button.click()
