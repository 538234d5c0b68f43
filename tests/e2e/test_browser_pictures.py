from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from policies.values import Reading, Value
from tests.support.mastodon_stub import TOKEN, MastodonStub
from tests.support.pictures import attach, picture_of, told_eyes
from tests.support.posts import settle


@pytest.fixture
def eyes():
    return told_eyes()


def test_a_folded_picture_loads_only_when_it_is_asked_for_even_with_its_post_and_reason_open(visit):
    app, page = visit()
    with MastodonStub() as server:
        page.allowed.add(urlsplit(server.url).netloc)
        app.accounts.connect(server.url, TOKEN)
        app.values.save(Value("", "No snakes", Reading("fold", "snakes")))
        server.publish(media_attachments=[attach(server, picture_of("snakes"))])
        app.syncer.sync()
        settle(app)
        server.calls.clear()

        page.goto("/feed?show=all")
        page.locator(".folded > summary").click()
        page.get_by_text("Why?").click()
        expect(page.get_by_text("picture 1 seems to show")).to_be_visible()
        page.wait_for_load_state("networkidle")
        assert server.calls == []
        page.get_by_role("link", name="Show picture 1").click()
        expect(page.locator(".media img")).to_have_js_property("naturalWidth", 200)
