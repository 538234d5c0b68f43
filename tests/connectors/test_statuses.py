import json
import re
from datetime import UTC, datetime
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.mastodon.statuses import read_entry
from tests.support.mastodon_stub import status

QUOTED = status("2", "Quoted", by="bo")
FULL = status(
    "1",
    "Body",
    spoiler_text="Warning",
    poll={"options": [{"title": "Yes"}, {"title": "No"}]},
    media_attachments=[{"type": "image", "description": "An owl"}],
    card={"url": "https://news.example/a", "title": "Headline", "description": "Standfirst"},
    quote={"state": "accepted", "quoted_status": QUOTED},
)
FIELDS = [*FULL.keys() - {"id"}, "reblog", "pleroma", "filtered", "mentions", "created_at", "url", "in_reply_to_id"]
KEYS = ["id", "state", "quote", "options", "title", "filter", "context", "acct", "content", "url", "description"]
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "x", "\ud83d", "0001-01-01"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=5,
)


def read(**fields):
    return read_entry(status("1", "Body", **fields)).post


def test_all_that_a_reader_sees_is_judged():
    assert read_entry(FULL).post.text == "Warning\nBody\nYes\nNo\nAn owl\nHeadline\nStandfirst\nQuoted"


def test_a_boost_is_paged_by_its_own_id_and_read_as_the_post_inside():
    entry = read_entry(status("9", "", by="cy", reblog=QUOTED))

    assert (entry.id, entry.boosted_by) == ("9", "cy@far.example")
    assert (entry.post.status_id, entry.post.author, entry.post.body) == ("2", "bo@far.example", "Quoted")


@pytest.mark.parametrize("shape", [{"quote": QUOTED}, {"pleroma": {"quote": QUOTED}}])
def test_quotes_from_akkoma_and_pleroma_are_read(shape):
    assert read(**shape).quote.body == "Quoted"


@pytest.mark.parametrize("state", ["pending", "revoked", "muted_account", "blocked_domain"])
def test_a_quote_that_the_user_would_not_be_shown_is_not_read(state):
    assert read(quote={"state": state, "quoted_status": QUOTED}).text == "Body"


@pytest.mark.parametrize("visibility", ["private", "direct", "local", "mutuals_only", None])
def test_a_post_that_is_not_plainly_public_is_private_and_so_is_one_that_quotes_it(visibility):
    assert not read(quote=QUOTED).is_private
    assert read(visibility=visibility).is_private
    assert read(quote=QUOTED | {"visibility": visibility}).is_private


@pytest.mark.parametrize(
    ("action", "context", "read_as"),
    [("hide", "home", [("hide", True)]), ("new", "public", [("warn", False)]), ("hide", "thread", [])],
)
def test_the_users_own_server_filters_are_kept(action, context, read_as):
    matched = {"filter": {"title": "Mine", "context": [context], "filter_action": action}}

    assert [(each.action, each.at_home) for each in read(filtered=[matched]).filtered] == read_as


def test_a_time_is_read_in_utc_or_not_at_all():
    assert read(created_at="2026-03-01T10:00:00+02:00").created_at == datetime(2026, 3, 1, 8, tzinfo=UTC)
    assert read(created_at="0001-01-01T00:00:00+02:00").created_at is None


def test_only_web_addresses_become_links():
    post = read(url="javascript:go()", card={"url": "data:text/html,x", "title": "Card"})

    assert (post.url, post.link) == ("", "")


@settings(max_examples=300)
@given(st.sampled_from(sorted(FIELDS)), ANY_JSON)
def test_no_odd_field_costs_a_post(field, value):
    entry = read_entry(FULL | {field: value})

    assert entry.id == "1"
    assert field == "reblog" or {"Warning", "Body"} & set(entry.post.text.encode().decode().split())


def test_recorded_statuses_keep_their_author_and_words(shared_data):
    for raw in json.loads((shared_data / "statuses.json").read_bytes()):
        shown, post = raw.get("reblog") or raw, read_entry(raw).post

        assert (post.status_id, post.author) == (str(shown["id"]), shown["account"]["acct"])
        written = re.sub(r'class="quote-inline">.*?</a>', ">", shown["content"])
        for word in unescape(re.sub(r"<[^>]*>", " ", written)).split():
            assert word in post.body or not word.isprintable(), raw["id"]


def test_statuses_that_broke_other_clients_are_read_correctly(shared_data):
    for case in map(json.loads, (shared_data / "odd-statuses.jsonl").read_bytes().splitlines()):
        post, expect = read_entry(case["status"]).post, case["expect"]
        text = " ".join(post.text.split())

        assert (post.status_id, post.author) == (str(expect["status_id"]), expect["author"]), case["name"]
        assert [part for part in expect["text_contains"] if " ".join(part.split()) not in text] == []
        assert [part for part in expect["text_lacks"] if part in text] == []
        assert [part for part in expect["html_lacks"] if part.lower() in post.html.lower()] == []


def test_a_post_tells_its_links_and_hashtags_apart_from_mentions():
    post = read(
        content='<p><a href="https://far.example/@bo">@<span>bo</span></a> see <a href="https://a.example/x#y">this</a>'
        ' <a href="https://far.example/tags/owls">#<span>BarnOwls</span></a></p>',
        card={"url": "https://b.example/", "title": "B"},
        tags=[{"name": "barnowls"}, {"name": "birds"}],
    )

    assert post.links == ("https://a.example/x#y", "https://b.example/")
    assert post.hashtags == ("BarnOwls", "birds")


def test_a_reply_tells_whom_it_answers_and_a_bot_is_known():
    bot = {"id": "5", "acct": "news", "bot": True}
    post = read(account=bot, in_reply_to_account_id="7", mentions=[{"id": "7", "acct": "bo@far.example"}])

    assert (post.by_bot, post.reply_to_author, post.reply_to_author_id) == (True, "bo@far.example", "7")


@pytest.mark.parametrize("state", ["accepted", "muted_account"])
def test_the_stand_in_for_a_quote_is_neither_text_nor_link(state):
    stand_in = '<span class="quote-inline"><br>RE: <a href="https://q.example/2"><span>q.example</span>/2</a></span>'
    post = read(content=f"<p>Look{stand_in}</p><p>at this</p>", quote={"state": state, "quoted_status": QUOTED})

    assert (post.body, post.links, post.is_quote) == ("Look\nat this", (), True)
