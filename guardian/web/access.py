"""Who may use the server: a program with the token, or a browser that was let in by a one-time link."""

import hmac
import secrets
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from guardian.app import Guardian

COOKIE = "guardian_session"
_PAGE_HEADER = "x-guardian-page"


class Access:
    def __init__(self, token: str) -> None:
        self._token = token
        self._links: set[str] = set()
        self.session = hmac.new(token.encode(), b"browser", "sha256").hexdigest()
        """Outlives a restart, and ends when the token changes."""

    def new_link(self) -> str:
        code = secrets.token_urlsafe()
        self._links.add(code)
        return f"/enter?code={code}"

    def redeem(self, code: str) -> bool:
        known = code in self._links
        self._links.discard(code)
        return known

    def knows_token(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(), self._token.encode())

    def knows_browser(self, request: Request) -> bool:
        return hmac.compare_digest(request.cookies.get(COOKIE, "").encode(), self.session.encode())


def _access(request: Request) -> Access:
    access: Access = request.app.state.access
    return access


def _guardian(request: Request) -> Guardian:
    app: Guardian = request.app.state.guardian
    return app


Door = Annotated[Access, Depends(_access)]
App = Annotated[Guardian, Depends(_guardian)]
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def require_caller(request: Request, door: Door, bearer: _Bearer) -> None:
    # Another site can make the browser send the cookie, but not a header of its choosing.
    from_own_page = door.knows_browser(request) and _PAGE_HEADER in request.headers
    if not (from_own_page or (bearer and door.knows_token(bearer.credentials))):
        raise HTTPException(
            401,
            "The API token is missing or wrong. Send `Authorization: Bearer TOKEN`; `guardian token` prints it.",
            {"WWW-Authenticate": "Bearer"},
        )


def require_reader(request: Request, door: Door, bearer: _Bearer) -> None:
    if not (door.knows_browser(request) or (bearer and door.knows_token(bearer.credentials))):
        raise HTTPException(
            401, "This browser is not signed in. Run `guardian open`, or use the link that Guardian printed."
        )
