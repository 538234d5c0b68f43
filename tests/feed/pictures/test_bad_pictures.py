import time

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from connectors.errors import UnavailableError
from connectors.mastodon.pictures import PICTURE_BYTES, PictureError
from connectors.post import MAX_PICTURES
from guardian.feed.pictures.decoding import pixels_of
from guardian.feed.pictures.looking import AT_ONCE
from policies.pictures import FAULTS
from tests.support.mastodon_stub import HANG_UP, Answer, MastodonStub
from tests.support.pictures import as_file, attach, picture_of
from tests.support.posts import actions, settle


def trickle():
    yield b"HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n"
    for _ in range(1000):
        time.sleep(0.05)
        yield b"."


def redirect(to):
    return Answer(302, b"", {"Location": to})


def fetches(server):
    return sum("/files/" in each.path for each in server.calls)


BAD = {
    "cut short": (picture_of("snakes")[:60], "broken"),
    "a drawing in SVG": (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "broken"),
    "huge": (bytes(PICTURE_BYTES + 1), "too_large"),
    "many pixels": (as_file(Image.new("1", (5000, 5000))), "too_many_pixels"),
    "slow": (trickle, "unreachable"),
    "hung up": (HANG_UP, "unreachable"),
    "gone": (Answer(404), "refused"),
    "redirected in a circle": (redirect("?again"), "refused"),
    "redirected to no address": (redirect("http://["), "refused"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_picture_leaves_the_post_to_its_words_and_a_strict_value_says_why_it_stays_covered(
    app, browser, post, fold, monkeypatch, name
):
    if name == "slow":
        monkeypatch.setattr("connectors.mastodon.pictures.PICTURE_SECONDS", 0.2)
    answer, fault = BAD[name]
    fold("snakes", strict=True)
    ids = [post(answer), post(answer, text="Snakes")]
    assert (actions(app, ids), app.status().pending) == (["show", "fold"], 0)
    page = BeautifulSoup(browser.get(f"/feed/{ids[0]}").text, "html.parser")
    assert f"Picture 1 could not be looked at: {FAULTS[fault]}." in page.select_one(".why").text
    assert (page.select(".post img"), len(page.select(".veil"))) == ([], 1)


def test_a_redirect_is_followed_on_the_server_and_no_other_host_is_ever_asked(app, server, post, fold):
    fold("snakes")
    with MastodonStub() as stranger:
        here, there = (attach(each, picture_of("snakes")) for each in (server, stranger))
        ids = [post(redirect(here["preview_url"])), post(redirect(there["preview_url"])), post(there)]
    assert (actions(app, ids), stranger.calls) == (["fold", "show", "show"], [])


def test_a_host_that_is_down_is_asked_for_one_batch_a_sync_and_its_pictures_are_seen_when_it_is_back(app, server, fold):
    fold("snakes")
    for _ in range(3 * AT_ONCE):
        server.publish(media_attachments=[attach(server, HANG_UP)])
    app.syncer.sync()
    settle(app)
    assert (len({each.path for each in server.calls if "/files/" in each.path}), app.status().pending) == (AT_ONCE, 0)
    server.answers = dict.fromkeys(server.answers, Answer(200, picture_of("snakes")))
    app.syncer.sync()
    settle(app)
    assert set(actions(app, [each.id for each in app.store.posts.newest(100)])) == {"fold"}


def test_a_picture_gets_three_tries_and_a_post_only_so_many_pictures(app, server, post):
    post(Answer(404))
    for _ in range(4):
        post()
    assert fetches(server) == 3
    post(*(picture_of("soup") for _ in range(MAX_PICTURES + 5)))
    assert fetches(server) == 3 + MAX_PICTURES


def test_without_its_model_words_are_still_judged_and_the_status_says_why_pictures_wait(
    app, server, eyes, post, fold, monkeypatch
):
    def missing(_):
        raise UnavailableError(cause="The model could not be downloaded.", fix="Try again.")

    fold("snakes")
    with monkeypatch.context() as offline:
        offline.setattr(eyes.embedder, "embed_pictures", missing)
        ids = [post(picture_of("snakes"), settled=False), post(text="Snakes", settled=False)]
        while app.worker.step():
            pass
    assert actions(app, ids) == ["show", "fold"]
    assert app.status().problems == ["The model could not be downloaded. Try again."]
    app.worker._failed.clear()
    settle(app)
    assert (actions(app, ids), fetches(server)) == (["fold", "fold"], 1)


@given(st.sampled_from(["PNG", "JPEG", "GIF", "WEBP"]), st.lists(st.tuples(st.integers(0), st.integers(0, 255))))
def test_any_damage_gives_pixels_or_a_named_fault(kind, damage):
    content = bytearray(as_file(Image.radial_gradient("L").resize((24, 16)), kind))
    for place, byte in damage:
        content[place % len(content)] = byte
    try:
        outcome = pixels_of(bytes(content)).shape[2]
    except PictureError as error:
        outcome = error.fault
    assert outcome in ((3, "broken", "too_many_pixels") if damage else (3,))
