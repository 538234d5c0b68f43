"""Where a browser comes in: by a one-time link, or back from the user's Mastodon server."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from connectors.errors import InputError
from guardian.web.access import LINK_MINUTES, App, Door
from guardian.web.pages.rendering import opening_page
from guardian.web.sessions import AT_MOST

_STALE_LINK = (
    f"This link has been used or is over {LINK_MINUTES} minutes old, or Guardian has restarted. "
    "Run `guardian open` for a new one."
)

entrance = APIRouter(include_in_schema=False)
router = APIRouter()


@entrance.get("/enter")
def enter(request: Request, door: Door, code: str = "") -> Response:
    if not door.redeem(code):
        if door.session_of(request):
            return RedirectResponse("/", 303)
        raise HTTPException(401, _STALE_LINK)
    name = door.cookie_name(request)
    cookie, key = door.sessions.begin(request.headers.get("user-agent", ""), door.cookie_of(request))
    response = opening_page(request, name, key)
    # Lax, because the user's Mastodon server sends them back here after they sign in.
    response.set_cookie(name, cookie, max_age=int(AT_MOST.total_seconds()), httponly=True, samesite="lax")
    return response


@router.get("/signed-in")
def signed_in(app: App, state: str = "", code: str = "") -> Response:
    """Back to the page whose button began it. That for filters says that it turns them on."""
    if not code:
        raise InputError(cause="Your server did not give Guardian access.", fix="Sign in again, and choose Authorize.")
    is_first, asked = app.accounts.current() is None, app.accounts.newly_asked(state)
    app.accounts.finish_sign_in(state, code)
    if "filters" not in asked:
        return RedirectResponse("/" if is_first else "/settings/account", 303)
    app.filter_sync.configure(enabled=True)
    return RedirectResponse("/settings/apps", 303)
