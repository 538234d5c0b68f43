"""Calls a server through Mastodon.py, and turns each way that can fail into a message with a fix."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import parse_qs, urlsplit

import requests
import urllib3

from connectors.errors import GuardianError, InputError, NotFoundError, RateLimitedError, UnavailableError
from connectors.mastodon.transport import BoundedSession

LONGEST_WAIT = timedelta(hours=1)
"""A later end of a wait comes of a wrong clock."""
_DEFAULT_WAIT = timedelta(minutes=1)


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
    """For one thread at a time."""

    def __init__(self, server: str, access_token: str | None = None) -> None:
        from mastodon import Mastodon

        self.server, self._session = server, BoundedSession(server)
        self._mastodon = Mastodon(
            api_base_url=server, session=self._session, ratelimit_method="throw", user_agent="Guardian"
        )
        # The constructor would read a token that happens to name a file as that file.
        self._mastodon.access_token = access_token

    def call(self, method: Callable[[Any], object]) -> requests.Response:
        """The server's own answer to what `method` asks of Mastodon.py's client."""
        from mastodon import MastodonAPIError, MastodonNetworkError, MastodonRatelimitError

        try:
            with suppress(MastodonAPIError, MastodonRatelimitError):  # The answer itself says more.
                method(self._mastodon)
        except MastodonNetworkError as error:
            raise error.__context__ if isinstance(error.__context__, GuardianError) else self._unreachable() from None
        return self._checked(self._session.answer)

    def request(self, method: str, path: str, params: dict[str, Any] | None = None) -> requests.Response:
        """With no token: for finding a server, and for signing in with PKCE, which Mastodon.py lacks."""
        try:
            self._session.request(method, self.server + path, **{"params" if method == "GET" else "data": params})
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError):
            raise self._unreachable() from None
        return self._checked(self._session.answer)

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

    def leave_room_for_other_apps(self, share: float = 0.1) -> None:
        """A limit can be shared with the user's own apps, so the last part of it is theirs."""
        limit, remaining = self._mastodon.ratelimit_limit, self._mastodon.ratelimit_remaining
        if limit and remaining is not None and remaining < limit * share and self._mastodon.ratelimit_reset:
            until = self._limit_resets_at()
            if until > datetime.now(UTC):
                raise RateLimitedError(server=self.server, until=until)

    def _limit_resets_at(self, retry_after: str = "") -> datetime:
        now, reset = datetime.now(UTC), self._mastodon.ratelimit_reset
        with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
            reset = now.timestamp() + urllib3.Retry().parse_retry_after(retry_after)
        if not reset:
            return now + _DEFAULT_WAIT
        return datetime.fromtimestamp(min(reset, (now + LONGEST_WAIT).timestamp()), UTC)

    def _unreachable(self) -> UnavailableError:
        return UnavailableError(
            cause=f"{self.server} could not be reached.", fix="Check the address and your connection, then try again."
        )

    def _checked(self, answer: requests.Response) -> requests.Response:
        code, path, wait = answer.status_code, urlsplit(answer.url).path, answer.headers.get("Retry-After", "")
        if answer.ok:
            return answer
        if code == 429 or (code == 503 and wait):
            raise RateLimitedError(server=self.server, until=self._limit_resets_at(wait))
        if code in (401, 403) and self._mastodon.access_token:
            raise TokenRejectedError(self.server, code)
        if code in (404, 410):
            raise NotFoundError(cause=f"{self.server} has nothing at {path}.", fix="Check that it still exists.")
        cause, fix = f"{self.server} answered {path} with error {code}.", "Nothing is lost: try again later."
        if code >= 500 and code != 501:
            raise ServerFaultError(cause=cause, fix=fix)
        raise RefusedError(cause=cause, fix=fix, code=code)


def next_cursor(response: requests.Response) -> str | None:
    """Only the cursor is taken from the link, so the token never follows it to another host."""
    linked = parse_qs(urlsplit(response.links.get("next", {}).get("url", "")).query).get("max_id")
    return linked[0] if linked else None
