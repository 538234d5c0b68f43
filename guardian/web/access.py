"""Who may use the server: a program with the token, or a browser that was let in by a one-time link."""

import hmac
import secrets
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer

from connectors.errors import NotReadyError
from guardian.app import Guardian
from guardian.home import Home
from guardian.web.running import Running
from guardian.web.sessions import Session, Sessions

LINK_MINUTES = 30
_PAGE_HEADER = "x-guardian-page"
"""Holds the browser's key. Another site or port can neither read the key nor make the browser send it."""
_SIGNED_OUT = (
    "This browser is not signed in. To sign it in, run `guardian open` on the computer that Guardian runs on, "
    "or make a link in the Settings of a browser that is signed in."
)


class Access:
    def __init__(self, token: str, home: Home, now: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self._token, self._now = token, now
        self._link_ends: dict[str, datetime] = {}
        self.sessions = Sessions(home, token, now)

    def new_link(self) -> str:
        code = secrets.token_urlsafe()
        self._link_ends[code] = self._now() + timedelta(minutes=LINK_MINUTES)
        return f"/enter?code={code}"

    def redeem(self, code: str) -> bool:
        end = self._link_ends.pop(code, None)
        return end is not None and self._now() < end

    def shut(self) -> None:
        self._link_ends.clear()
        self.sessions.end_all()

    def cookie_name(self, request: Request) -> str:
        """Its own for each folder and port, so that one Guardian's cookie never replaces another's."""
        return "guardian_" + self.sessions.hashed(f"at {request.headers['host'].lower()}")[:12]

    def cookie_of(self, request: Request) -> str:
        return request.cookies.get(self.cookie_name(request), "")

    def session_of(self, request: Request) -> Session | None:
        return self.sessions.use(self.cookie_of(request), request.headers.get(_PAGE_HEADER, ""))

    def knows(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        is_program = scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(), self._token.encode())
        return is_program or self.session_of(request) is not None

    def awaits_key(self, request: Request) -> bool:
        """A browser has gone to an address, which sends the cookie but cannot send the key."""
        is_visit = "text/html" in request.headers.get("accept", "") and not is_page(request)
        return is_visit and bool(self.cookie_of(request))

    def check_caller(self, request: Request) -> None:
        if not self.knows(request):
            to_program = (
                "The API token is missing or wrong. Send `Authorization: Bearer TOKEN`; `guardian token` prints it."
            )
            detail = _SIGNED_OUT if is_page(request) else to_program
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def is_page(request: Request) -> bool:
    """One of Guardian's scripts sent it."""
    return _PAGE_HEADER in request.headers


def _access(request: Request) -> Access:
    access: Access = request.app.state.access
    return access


def _running(request: Request) -> Running:
    running: Running = request.app.state.running
    return running


def _guardian(request: Request) -> Guardian:
    app = _running(request).app
    # A command says whose data it means, so that none goes astray when a browser switches in the middle of it.
    if request.headers.get("x-guardian-demo") == str(not app.home.demo):
        raise NotReadyError(cause="Guardian has switched between the demo and your data.", fix="Run the command again.")
    return app


Door = Annotated[Access, Depends(_access)]
Server = Annotated[Running, Depends(_running)]
App = Annotated[Guardian, Depends(_guardian)]
_InSchema = Annotated[object, Depends(HTTPBearer(auto_error=False))]


def require_caller(request: Request, door: Door, _: _InSchema) -> None:
    door.check_caller(request)


def require_reader(request: Request, door: Door) -> None:
    if not door.knows(request):
        raise HTTPException(401, _SIGNED_OUT)
