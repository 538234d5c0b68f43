"""The browsers that are signed in. The file holds no secret, only hashes, and is no part of an export."""

import hmac
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from pydantic import TypeAdapter, ValidationError

from connectors.errors import GuardianError, InputError, NotFoundError
from guardian.home import Home, read_text, write_private

UNUSED_FOR, AT_MOST = timedelta(days=30), timedelta(days=365)
_USE_NOTED_EVERY = timedelta(hours=1)
# The first that a User-Agent names is the one, because each also names those that it descends from.
_BROWSERS = {"Edg": "Edge", "OPR": "Opera", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}
_SYSTEMS = {name: name for name in ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")}


@dataclass(frozen=True)
class Session:
    id: str
    browser: str
    signed_in_at: datetime
    last_used_at: datetime
    token_hash: str
    cookie_hash: str
    key_hash: str

    @property
    def ends_at(self) -> datetime:
        return min(self.last_used_at + UNUSED_FOR, self.signed_in_at + AT_MOST)


_SAVED = TypeAdapter(list[Session])


class Sessions:
    """Each has two secrets, a cookie and a key, and needs both. All of them end when the API token changes."""

    def __init__(self, home: Home, token: str, now: Callable[[], datetime]) -> None:
        self._home, self._token, self._now = Home(home.root), token, now  # The demo shares them.
        self._file = home.root / "browsers.json"

    def all(self) -> list[Session]:
        try:
            saved = _SAVED.validate_json(read_text(self._file))
        except (InputError, ValidationError):
            return []  # Signing in makes the file, or mends it.
        return [each for each in saved if each.token_hash == self.hashed("") and self._now() < each.ends_at]

    def begin(self, user_agent: str, former_cookie: str) -> tuple[str, str]:
        """Gives the cookie and the key. The browser's former session ends."""
        cookie, key, now = secrets.token_urlsafe(), secrets.token_urlsafe(), self._now()
        new = Session(secrets.token_hex(3), _described(user_agent), now, now, *map(self.hashed, ("", cookie, key)))
        with self._changing() as sessions:
            sessions[:] = [new, *(each for each in sessions if each.cookie_hash != self.hashed(former_cookie))]
        return cookie, key

    def use(self, cookie: str, key: str) -> Session | None:
        hashes, now = (self.hashed(cookie), self.hashed(key)), self._now()
        found = next((each for each in self.all() if (each.cookie_hash, each.key_hash) == hashes), None)
        if found and abs(now - found.last_used_at) >= _USE_NOTED_EVERY:
            with suppress(GuardianError), self._changing() as sessions:  # A full disk locks nobody out.
                sessions[:] = [replace(each, last_used_at=now) if each == found else each for each in sessions]
        return found

    def end(self, session_id: str) -> None:
        with self._changing() as sessions:
            if session_id not in [each.id for each in sessions]:
                raise NotFoundError(cause="No browser has that id.", fix="See the ids with `guardian browsers list`.")
            sessions[:] = [each for each in sessions if each.id != session_id]

    def end_all(self) -> None:
        with self._changing() as sessions:
            sessions.clear()

    def hashed(self, text: str) -> str:
        return hmac.new(self._token.encode(), text.encode(), "sha256").hexdigest()

    @contextmanager
    def _changing(self) -> Iterator[list[Session]]:
        with self._home.lock("browsers"):
            sessions = self.all()
            yield sessions
            write_private(self._file, _SAVED.dump_json(sessions, indent=2).decode())


def _described(user_agent: str) -> str:
    browser, system = ([name for sign, name in signs.items() if sign in user_agent] for signs in (_BROWSERS, _SYSTEMS))
    return " on ".join([*(browser[:1] or ["A browser"]), *system[:1]])
