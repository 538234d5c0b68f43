"""Puts posts straight into a Guardian's record, and reads their verdicts."""

import itertools
from html import escape

from connectors.mastodon.signin import Account
from connectors.post import Entry, Post

ME = Account("https://home.example", id="1", acct="me", access_token="unused")
_numbers = itertools.count(1000)


def make_post(body, **fields):
    """By an author of its own, unless one is given."""
    number = str(next(_numbers))
    usual = {"status_id": number, "author": f"user{number}@far.example", "author_id": number}
    return Post(**usual | {"body": body, "html": f"<p>{escape(body)}</p>"} | fields)


def receive(app, *posts):
    """Takes posts or their texts, oldest first, and gives Guardian's ids for them."""
    posts = [make_post(post) if isinstance(post, str) else post for post in posts]
    app.store.posts.save([Entry(post.status_id, post) for post in reversed(posts)], ME, app.clock.local())
    app.store.judge_again()
    stored = app.store.posts.by_status_ids(ME.server, [post.status_id for post in posts])
    ids = {each.post.status_id: each.id for each in stored}
    return [ids[post.status_id] for post in posts]


def settle(app):
    while app.worker.step():
        pass
    assert app.worker.problems == []


def actions(app, ids):
    return [app.feed.post(post_id).verdict.action for post_id in ids]


MARKUP = "\"'><img src=x onerror=alert(1)><script>alert(1)</script>{{ 7*7 }}"


def hostile_status(pictures="https://tracker.example"):
    """Markup in every field, and pictures from wherever `pictures` says."""
    picture = f'{pictures}/a.png?"onload="alert(1)'
    emojis = [{"shortcode": "x", "url": picture}, {"shortcode": MARKUP, "url": picture}]
    status = {
        "id": "1",
        "url": "javascript:alert(1)",
        "created_at": "2026-03-02T08:00:00Z",
        "visibility": "public",
        "account": {"id": "7", "acct": MARKUP, "display_name": f"{MARKUP} :x:", "avatar": picture, "emojis": emojis},
        "content": f"<p>Gardening :x: {escape(MARKUP)} {MARKUP}"
        '<a href="javascript:alert(1)">x</a> <a href="https://far.example/>:x:">y</a></p></div></article>'
        f'<form data-api="DELETE /values/1"><button>Go</button></form><style>body{{background:url({picture})}}</style>',
        "spoiler_text": MARKUP,
        "language": MARKUP,
        "emojis": emojis,
        "poll": {"options": [{"title": MARKUP, "votes_count": 3}, {"votes_count": MARKUP}], "expired": True},
        "media_attachments": [
            {"type": MARKUP, "description": MARKUP, "url": "javascript:alert(1)"},
            {"type": "image", "description": MARKUP, "url": picture, "preview_url": picture},
        ],
        "card": {"url": "javascript:alert(1)", "title": MARKUP, "description": MARKUP, "image": picture},
    }
    return status | {"quote": {"state": "accepted", "quoted_status": status}}
