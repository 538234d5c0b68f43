"""Against a real server. The tests share it, and each has a Guardian of its own."""

import json
import os
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from connectors.errors import NotReadyError
from connectors.mastodon.signin import PASTED_CODE
from guardian.outlets.reactions import react
from policies.values import Reading, Value
from tests.support.browsers import press
from tests.support.gateways import gateway_to
from tests.support.posts import settle
from tests.support.processes import PROGRAMS, wait_for
from tests.support.snac import running_snac

NOTES = [f"Note {number}." for number in range(45)]


@pytest.fixture(scope="module")
def snac(missing, tmp_path_factory):
    program = shutil.which(os.environ.get("TEST_SNAC", "snac")) or missing("needs snac2 on PATH, or at TEST_SNAC")
    with running_snac(program, tmp_path_factory.mktemp("snac") / "data") as server:
        server.post(*NOTES, "Football")
        yield server


def sign_in(app, snac, *permissions):
    begun = app.accounts.begin_sign_in(snac.url, PASTED_CODE, permissions)
    return app.accounts.finish_sign_in(begun.state, snac.consent(begun.url))


def stored(app):
    return {each.post.body: each for each in app.store.posts.newest(1000)}


def test_signing_in_twice_and_syncing_brings_every_post_once(app, snac):
    assert [sign_in(app, snac).acct.partition("@")[0] for _ in range(2)] == ["me", "me"]
    first, second = app.syncer.sync(), app.syncer.sync()

    assert (first.fetched, second.fetched, first.notes + second.notes) == (len(snac.home()), 0, [])
    assert set(NOTES) <= stored(app).keys()
    assert [each.name for each in app.store.sources.followed()] == ["ann"]


def test_a_post_that_is_deleted_goes(app, snac, now):
    [status_id] = snac.post("Said in haste")
    sign_in(app, snac)
    app.syncer.sync()
    assert "Said in haste" in stored(app)

    snac.delete(status_id)
    now.advance(minutes=5)
    assert (app.syncer.sync().deleted, "Said in haste" in stored(app)) == (1, False)


@pytest.mark.parametrize("visibility", ["public", "direct"])
def test_a_strangers_mention_waits_until_it_is_answered_in_another_app(app, snac, visibility):
    def write(client, to, text, **fields):
        sent = {"status": f"@{to} {text}", "visibility": visibility} | fields
        client.post("statuses", json=sent).raise_for_status()

    def waiting():
        assert (app.syncer.sync().notes, app.unanswered.note()) == ([], "")
        return [each for each in app.unanswered.waiting() if question in each.post.body]

    question = f"Is this {visibility}?"
    sign_in(app, snac)
    write(snac.sam, "me", question)
    wait_for(lambda: question in snac.me.get("notifications").text)
    [asked] = waiting()
    assert asked.post.is_private == (visibility == "direct")

    write(snac.me, "sam", "It is.", in_reply_to_id=asked.post.status_id)
    wait_for(lambda: not waiting())


def test_a_favourite_reaches_the_server_and_can_be_taken_back(app, snac):
    sign_in(app, snac, "reactions")
    app.syncer.sync()
    post = stored(app)[NOTES[0]]

    for on in (True, False):
        react(app.store, app.accounts, post.id, "favourite", on=on)
        wait_for(lambda on=on: snac.me.get(f"statuses/{post.post.status_id}").json()["favourited"] is on)


def test_filter_sync_says_that_this_server_has_none(app, snac):
    sign_in(app, snac, "filters")
    with pytest.raises(NotReadyError, match="This server has none"):
        app.filter_sync.configure(enabled=True)
    settle(app)

    assert (app.filter_sync.state().enabled, app.status().problems) == (False, [])


def test_toot_signs_in_reads_without_the_folded_post_and_posts_through_the_gateway(open_app, snac, tmp_path):
    def toot(*arguments):
        pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
        env = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "LINES": "100000", "PYTHONUNBUFFERED": "1"}
        return subprocess.Popen([PROGRAMS / "toot", *arguments], env=env, text=True, **pipes)

    app = open_app(gateway={"folded": "omit"})
    sign_in(app, snac)
    app.values.save(Value("", "No football", Reading("fold", "football")))
    app.syncer.sync()
    settle(app)
    with gateway_to(app) as gateway:
        with toot("login", "-i", gateway.url) as login:
            link = next(line.strip() for line in login.stdout if "/oauth/authorize" in line)
            login.communicate(f"n\n{snac.consent(link)}\n")
        read = toot("timelines", "home", "--limit", "20", "--no-clear").communicate()[0]
        toot("post", "Hello from toot").communicate()

    saved = json.loads((tmp_path / "toot" / "config.json").read_text())
    assert [each["base_url"] for each in saved["apps"].values()] == [gateway.url]
    assert (sorted(re.findall(r"Note \d+\.", read)), "Football" in read) == (sorted(NOTES), False)
    wait_for(lambda: "Hello from toot" in str(snac.home()))


def test_a_browser_signs_in_on_the_servers_own_page_and_comes_back(visit, snac):
    app, page = visit()
    page.allowed.add(snac.url.removeprefix("http://"))
    page.get_by_label("Your Mastodon server").fill(snac.url)
    press(page, "Sign in")
    page.locator("[name=login]").fill("me")
    page.locator("[name=passwd]").fill(snac.passwords["me"])
    press(page, "OK")
    wait_for(app.accounts.identity)

    page.goto("/settings/account")
    expect(page.get_by_text("Signed in as")).to_contain_text("me")
