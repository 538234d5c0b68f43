"""The place in the home timeline that the user's apps have saved on the server."""

from contextlib import suppress
from urllib.parse import quote

from connectors.errors import NotFoundError
from connectors.mastodon.http import Api
from connectors.mastodon.statuses import read_entry
from connectors.post import Entry


def last_read(api: Api) -> Entry | None:
    """The marked entry, which may be a boost, or the next older one if that is gone."""
    try:
        home = api.json(api.call(lambda client: client.markers_get("home")), dict).get("home")
    except NotFoundError:
        return None
    if not (isinstance(home, dict) and home.get("last_read_id")):
        return None
    entry_id = str(home["last_read_id"])
    with suppress(NotFoundError):
        return read_entry(api.json(api.call(lambda client: client.status(quote(entry_id, safe=""))), dict))
    older = api.json(api.call(lambda client: client.timeline_home(max_id=entry_id, limit=1)), list)
    return read_entry(older[0]) if older else None
