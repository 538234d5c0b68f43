"""Lists and hashtags, read beside the home timeline."""

import re

from connectors.errors import InputError, NotFoundError
from connectors.mastodon.http import Api
from connectors.mastodon.people import lists_of
from connectors.text import printable
from guardian.feed.account import Accounts
from guardian.store import Store
from guardian.store.sources import Source


class SourceList:
    def __init__(self, store: Store, accounts: Accounts) -> None:
        self._store, self._accounts = store, accounts

    def all(self) -> list[Source]:
        return self._store.sources.all()

    def add_hashtag(self, typed: str) -> Source:
        self._accounts.required()
        name = typed.strip().lstrip("#＃").lower()
        if not re.fullmatch(r"[^\s!-/:-@\[-^`{-~]{1,100}", name) or name != printable(name):
            raise InputError(cause="That is not a hashtag.", fix="Type one word of letters and digits, such as #birds.")
        return self._store.sources.add("hashtag", name, f"#{name}")

    def add_list(self, typed: str) -> Source:
        """By its title or its id."""
        api = self._accounts.api()
        lists = lists_of(api) if api else []
        for each in lists:
            if typed.strip().casefold() in (each.id.casefold(), each.title.casefold()):
                return self._store.sources.add("list", each.id, each.title)
        titles = ", ".join(each.title for each in lists)
        raise InputError(
            cause="Your account has no list of that name.",
            fix=f"Choose one of: {titles}." if lists else "Make a list on your server first.",
        )

    def remove(self, source_id: str) -> None:
        source = self._store.sources.get(source_id)
        if source is None:
            raise NotFoundError(cause="No source has that id.", fix="See the ids with `guardian sources list`.")
        if source.kind == "home":
            raise InputError(cause="The home timeline is always read.", fix="Remove a list or a hashtag instead.")
        self._store.sources.remove(source_id)


def add_exclusive_lists(store: Store, api: Api) -> None:
    """Their members are missing from Home. Each is added once, so one that the user removes stays away."""
    lists, sources = lists_of(api), store.sources
    added = sources.exclusive_lists()
    deleted = added - {each.id for each in lists}
    new = [each for each in lists if each.exclusive and each.id not in added]
    if not (new or deleted):
        return
    with store.db.transaction():
        for source in sources.all():
            if source.kind == "list" and source.key in deleted:
                sources.remove(source.id)
        for each in new:
            sources.add("list", each.id, each.title)
        sources.set_exclusive_lists((added - deleted) | {each.id for each in new})
