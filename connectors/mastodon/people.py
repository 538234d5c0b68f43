"""The people whom the user follows."""

from urllib.parse import quote

from connectors.mastodon.http import Api
from connectors.mastodon.statuses import read_people
from connectors.post import Person


def following(api: Api, account_id: str) -> list[Person]:
    return read_people(api.whole_list(f"/api/v1/accounts/{quote(account_id, safe='')}/following"))
