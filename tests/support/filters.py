"""Values that need no model, and a look at Guardian's filters on a stub server."""

from connectors.mastodon.filters import mark_in
from policies.values import Reading, Value
from tests.support.mastodon_stub import account


def fold_author(app, name, **reading):
    return app.values.save(Value("", f"Nothing by {name}", Reading("fold", people=(f"{name}@far.example",), **reading)))


def by(name):
    return {"account": account(name)}


def guardians(server):
    return [each for each in server.filters.values() if mark_in(each["title"])]


def attached(server):
    return sorted(entry["status_id"] for each in guardians(server) for entry in each["statuses"])


def post_id(app, server, status_id):
    return app.store.posts.by_status_ids(server.url, [status_id])[0].id
