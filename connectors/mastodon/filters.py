"""The filters that a server keeps for the user (filters v2)."""

import re
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated
from urllib.parse import quote

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, OnErrorOmit, TypeAdapter

from connectors.errors import NotFoundError, NotReadyError
from connectors.mastodon.http import Api, RefusedError
from connectors.text import printable

_MARKED = re.compile(r"\(Guardian AI ([0-9a-f]{6})\)$")
_COLLAPSING = {"context": ["home"], "filter_action": "warn"}  # `home` covers lists too.
_Text = Annotated[str, AfterValidator(printable)]
_NoneAsEmpty = BeforeValidator(lambda raw: raw or ())


def new_mark() -> str:
    """Nothing on the server records which app made a filter, so the title has to."""
    return secrets.token_hex(3)


def marked_title(name: str, mark: str) -> str:
    return f"{name} (Guardian AI {mark})"


def mark_in(title: str) -> str | None:
    found = _MARKED.search(title)
    return found[1] if found else None


class NoFiltersError(NotReadyError):
    def __init__(self, server: str) -> None:
        super().__init__(
            cause=f"This server has none of the filters that Mastodon has from 4.0: {server} does not offer them.",
            fix="To see Guardian's verdicts in an app, use the gateway instead.",
        )


class _Entity(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)


class Keyword(_Entity):
    keyword: _Text
    whole_word: bool = False


class Attached(_Entity):
    id: str
    """Of the entry, and what detaching takes."""
    status_id: str


class Filter(_Entity):
    id: str
    title: _Text
    context: tuple[str, ...] = ("home",)
    filter_action: str = "warn"
    expires_at: Annotated[datetime, AfterValidator(lambda at: at.replace(tzinfo=at.tzinfo or UTC))] | None = None
    keywords: Annotated[tuple[OnErrorOmit[Keyword], ...], _NoneAsEmpty] = ()
    statuses: Annotated[tuple[OnErrorOmit[Attached], ...], _NoneAsEmpty] = ()


_FILTERS = TypeAdapter(list[OnErrorOmit[Filter]])


class MastodonFilters:
    """Each method is one call."""

    def __init__(self, api: Api) -> None:
        self._api = api

    def all(self) -> list[Filter]:
        try:
            return _FILTERS.validate_python(self._api.json(self._api.call(lambda client: client.filters_v2()), list))
        except NotFoundError:
            raise NoFiltersError(self._api.server) from None

    def create(self, title: str) -> str:
        """The new filter's id."""
        try:
            answer = self._api.call(lambda client: client.create_filter_v2(title, **_COLLAPSING))
        except (NotFoundError, RefusedError):  # Some servers without filters list none, to please apps.
            raise NoFiltersError(self._api.server) from None
        return str(self._api.json(answer, dict).get("id"))

    def rewrite(self, filter_id: str, title: str) -> None:
        self._api.call(lambda client: client.update_filter_v2(_in_path(filter_id), title, expires_in="", **_COLLAPSING))

    def delete(self, filter_id: str) -> None:
        with suppress(NotFoundError):
            self._api.call(lambda client: client.delete_filter_v2(_in_path(filter_id)))

    def attach(self, filter_id: str, status_id: str) -> bool:
        """False if the server refuses: the post is attached already, gone or not visible."""
        try:
            self._api.call(lambda client: client.add_filter_status_v2(_in_path(filter_id), status_id))
        except NotFoundError:
            return False
        except RefusedError as refusal:
            if refusal.code not in (409, 422):
                raise
            return False
        return True

    def detach(self, entry_id: str) -> None:
        with suppress(NotFoundError):
            self._api.call(lambda client: client.delete_filter_status_v2(_in_path(entry_id)))


def _in_path(given_id: str) -> str:
    return quote(given_id, safe="")
