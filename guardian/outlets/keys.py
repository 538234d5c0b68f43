"""Keys that travel in an address, and open one kind of feed alone. There is none until the user makes one."""

import hmac
import secrets
from typing import Literal

from guardian.home import Home, read_text, write_private


class FeedKey:
    def __init__(self, home: Home, feed: Literal["atom", "calendar"]) -> None:
        self._file = home.data / f"{feed}-key"

    def current(self) -> str | None:
        return (read_text(self._file).strip() or None) if self._file.exists() else None

    def renew(self) -> None:
        write_private(self._file, secrets.token_urlsafe(32) + "\n")

    def revoke(self) -> None:
        self._file.unlink(missing_ok=True)

    def opens(self, offered: str) -> bool:
        key = self.current()
        return key is not None and hmac.compare_digest(offered.encode(errors="replace"), key.encode())
