"""The Mastodon account and the timelines that are read."""

from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel

from connectors.mastodon.scopes import SCOPES, Permission
from connectors.mastodon.signin import PASTED_CODE
from connectors.mastodon.timeline import SourceKind
from guardian.feed.account import AccountSummary
from guardian.feed.marker import Marker, home_marker
from guardian.feed.sync import SyncResult
from guardian.web.access import App
from guardian.web.api.shapes import Body, Listing, Paging, ShortText

router = APIRouter(tags=["account"])


class PastedToken(Body):
    server: ShortText
    access_token: str


class NewSignIn(Body):
    server: ShortText
    paste_code: bool = False
    """Have the server show a code, instead of sending the browser back."""
    permissions: tuple[Permission, ...] = ()
    """What to ask for beyond reading."""
    keep_granted: bool = True
    """Also ask for what the present sign-in on this server allows."""


class Connection(BaseModel):
    acct: str
    server: str
    permissions: dict[Permission, bool | None]
    """Null where the server has not said."""


class SignIn(BaseModel):
    url: str
    state: str
    scopes: list[str]


class SignInCode(Body):
    code: ShortText


class NewSource(Body):
    kind: Literal["list", "hashtag"]
    name: ShortText


class Source(BaseModel, from_attributes=True):
    id: str
    kind: SourceKind
    title: str


@router.get("/account")
def get_account(app: App) -> Connection:
    account, permissions = app.accounts.required(), {each: app.accounts.may(each) for each in SCOPES}
    return Connection(acct=account.acct, server=account.server, permissions=permissions)


@router.put("/account")
def connect(app: App, body: PastedToken) -> AccountSummary:
    return app.accounts.connect(body.server, body.access_token)


@router.post("/account/sign-ins")
def begin_sign_in(app: App, request: Request, body: NewSignIn) -> SignIn:
    back_to = PASTED_CODE if body.paste_code else str(request.url_for("signed_in"))
    begun = app.accounts.begin_sign_in(body.server, back_to, body.permissions, keep_granted=body.keep_granted)
    return SignIn(url=begun.url, state=begun.state, scopes=begun.client.scope.split())


@router.post("/account/sign-ins/{state}")
def finish_sign_in(app: App, state: str, body: SignInCode) -> AccountSummary:
    return app.accounts.finish_sign_in(state, body.code)


@router.get("/account/marker")
def read_marker(app: App) -> Marker | None:
    """Where the user's other apps left off in the home timeline, or null."""
    return home_marker(app.store, app.accounts)


@router.post("/sync")
def sync(app: App) -> SyncResult:
    return app.syncer.sync()


@router.get("/sources")
def list_sources(app: App, paging: Paging) -> Listing[Source]:
    return paging.of(list(map(Source.model_validate, app.sources.all())))


@router.post("/sources")
def add_source(app: App, body: NewSource) -> Source:
    add = app.sources.add_list if body.kind == "list" else app.sources.add_hashtag
    return Source.model_validate(add(body.name))


@router.delete("/sources/{source_id}", status_code=204)
def remove_source(app: App, source_id: str) -> None:
    app.sources.remove(source_id)
