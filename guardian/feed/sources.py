"""Lists and hashtags, read beside the home timeline."""

import re

from connectors.errors import InputError, NotFoundError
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
        lists = self._accounts.timelines().lists()
        for list_id, title in lists.items():
            if typed.strip().casefold() in (list_id.casefold(), title.casefold()):
                return self._store.sources.add("list", list_id, title)
        raise InputError(
            cause="Your account has no list of that name.",
            fix=f"Choose one of: {', '.join(lists.values())}." if lists else "Make a list on your server first.",
        )

    def remove(self, source_id: str) -> None:
        source = self._store.sources.get(source_id)
        if source is None:
            raise NotFoundError(cause="No source has that id.", fix="See the ids with `guardian sources list`.")
        if source.kind == "home":
            raise InputError(cause="The home timeline is always read.", fix="Remove a list or a hashtag instead.")
        self._store.sources.remove(source_id)
