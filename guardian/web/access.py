"""Who may use the server: a program with the token, or a browser that was let in by a one-time link."""

import hmac
import secrets
import time
from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer

from connectors.errors import NotReadyError
from guardian.app import Guardian
from guardian.web.running import Running

COOKIE = "guardian_session"
LINK_MINUTES = 30
PAGE_HEADER = "x-guardian-page"


class Access:
    def __init__(self, token: str, now: Callable[[], float] = time.time) -> None:
        self._token, self._now = token, now
        self._link_ends: dict[str, float] = {}
        self.session = hmac.new(token.encode(), b"browser", "sha256").hexdigest()
        """Outlives a restart, and ends when the token changes."""

    def new_link(self) -> str:
        code = secrets.token_urlsafe()
        self._link_ends[code] = self._now() + LINK_MINUTES * 60
        return f"/enter?code={code}"

    def redeem(self, code: str) -> bool:
        return self._now() < self._link_ends.pop(code, 0)

    def knows_program(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(), self._token.encode())

    def knows_browser(self, request: Request) -> bool:
        return hmac.compare_digest(request.cookies.get(COOKIE, "").encode(), self.session.encode())

    def knows(self, request: Request) -> bool:
        return self.knows_browser(request) or self.knows_program(request)

    def check_caller(self, request: Request) -> None:
        if self.knows_program(request):
            return
        # Another site can make the browser send the cookie, but not a header of its choosing.
        if not (self.knows_browser(request) and PAGE_HEADER in request.headers):
            raise HTTPException(
                401,
                "The API token is missing or wrong. Send `Authorization: Bearer TOKEN`; `guardian token` prints it.",
                {"WWW-Authenticate": "Bearer"},
            )
        if _from_another_origin(request):
            raise HTTPException(403, "This request came from another site's page. Use Guardian's own pages.")


def _from_another_origin(request: Request) -> bool:
    """Browsers send Sec-Fetch-Site only over HTTPS and to loopback, and Origin with every write."""
    if site := request.headers.get("sec-fetch-site"):
        return site != "same-origin"
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers["host"]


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
        raise HTTPException(
            401, "This browser is not signed in. Run `guardian open`, or use the link that Guardian printed."
        )
