"""Calls a server through Mastodon.py, and turns each way that can fail into a message with a fix."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import parse_qs, urlsplit

import requests

from connectors.errors import InputError, NotFoundError, RateLimitedError, UnavailableError

_TIMEOUT_SECONDS = 20
_LIST_PAGE, _LIST_PAGES = 80, 100
_DEFAULT_WAIT = timedelta(minutes=1)
_LONGEST_WAIT = timedelta(minutes=15)  # Mastodon's longest window. A later reset is a wrong clock.


class TokenRejectedError(InputError):
    def __init__(self, server: str, code: int = 401) -> None:
        super().__init__(
            cause=f"{server} did not accept the access token: it is wrong, revoked or lacks the read scope.",
            fix=f"Sign in again, in Settings or with `guardian login {server}`.",
        )
        self.code = code


class RefusedError(UnavailableError):
    """The server is up, and said no or answered nonsense."""

    def __init__(self, *, cause: str, fix: str, code: int) -> None:
        super().__init__(cause=cause, fix=fix)
        self.code = code


class ServerFaultError(UnavailableError):
    """The server failed at this call, and may manage others."""


class Api:
    def __init__(self, server: str, access_token: str | None = None) -> None:
        from mastodon import Mastodon

        self.server = server
        self._mastodon = Mastodon(
            api_base_url=server, request_timeout=_TIMEOUT_SECONDS, ratelimit_method="throw", user_agent="Guardian"
        )
        # The constructor would read a token that happens to name a file as that file.
        self._mastodon.access_token = access_token
        self._mastodon.session.hooks["response"].append(_drop_unreadable_reset)

    def request(self, method: str, path: str, params: dict[str, Any] | None = None) -> requests.Response:
        from mastodon import MastodonAPIError, MastodonNetworkError, MastodonRatelimitError

        try:
            # The public methods hide a 206, alter odd values and spend 7 ms on each status.
            response: requests.Response = self._mastodon._Mastodon__api_request(
                method, path, params or {}, return_response_object=True, override_type=dict
            )
        except MastodonRatelimitError:
            raise RateLimitedError(server=self.server, until=self._limit_resets_at()) from None
        except MastodonNetworkError:
            raise UnavailableError(
                cause=f"{self.server} could not be reached.",
                fix="Check the address and your connection, then try again.",
            ) from None
        except MastodonAPIError as error:
            raise self._explain(path, code=error.args[1]) from None
        return response

    def json(self, response: requests.Response, expected: type) -> Any:
        try:
            body = response.json()
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, expected):
            raise RefusedError(
                cause=f"{self.server} answered with something other than Mastodon data.",
                fix="Check the address. If it is right, the server or a network sign-in page is in the way: try later.",
                code=response.status_code,
            )
        return body

    def whole_list(self, path: str) -> list[object]:
        """All its pages, up to 8,000 items. Empty on a server that has no such route."""
        items: list[object] = []
        before = None
        with suppress(NotFoundError):
            for _ in range(_LIST_PAGES):
                self.leave_room_for_other_apps()
                response = self.request("GET", path, {"limit": _LIST_PAGE, "max_id": before})
                items += self.json(response, list)
                if next_cursor(response) in (None, before):
                    break
                before = next_cursor(response)
        return items

    def leave_room_for_other_apps(self, share: float = 0.1) -> None:
        """A limit can be shared with the user's own apps, so the last part of it is theirs."""
        limit, remaining = self._mastodon.ratelimit_limit, self._mastodon.ratelimit_remaining
        if limit and remaining is not None and remaining < limit * share and self._mastodon.ratelimit_reset:
            until = self._limit_resets_at()
            if until > datetime.now(UTC):
                raise RateLimitedError(server=self.server, until=until)

    def _limit_resets_at(self) -> datetime:
        now, reset = datetime.now(UTC), self._mastodon.ratelimit_reset
        if not reset:
            return now + _DEFAULT_WAIT
        return datetime.fromtimestamp(min(reset, (now + _LONGEST_WAIT).timestamp()), UTC)

    def _explain(self, path: str, code: int) -> Exception:
        if code in (401, 403) and self._mastodon.access_token:
            return TokenRejectedError(self.server, code)
        if code in (404, 410):
            return NotFoundError(cause=f"{self.server} has nothing at {path}.", fix="Check that it still exists.")
        cause, fix = f"{self.server} answered {path} with error {code}.", "Nothing is lost: try again later."
        return ServerFaultError(cause=cause, fix=fix) if code >= 500 else RefusedError(cause=cause, fix=fix, code=code)


def next_cursor(response: requests.Response) -> str | None:
    """Only the cursor is taken from the link, so the token never follows it to another host."""
    linked = parse_qs(urlsplit(response.links.get("next", {}).get("url", "")).query).get("max_id")
    return linked[0] if linked else None


def _drop_unreadable_reset(response: requests.Response, **_: object) -> None:
    """Mastodon.py would take a good answer for a rate limit, unless this is Unix seconds or an ISO time."""
    if not re.fullmatch(r"\d{10}|\d{4}-\d\d-\d\d.+", response.headers.get("X-RateLimit-Reset", "")):
        response.headers.pop("X-RateLimit-Reset", None)
