"""OAuth with PKCE, and the check of a pasted token."""

import base64
import hashlib
import re
import secrets
from dataclasses import dataclass, field
from urllib.parse import urlencode

from connectors.errors import InputError, NotFoundError
from connectors.mastodon.http import Api, RefusedError
from connectors.mastodon.scopes import scopes_of_app
from connectors.text import printable

PASTED_CODE = "urn:ietf:wg:oauth:2.0:oob"
"""The redirect address that makes the server show a code to paste."""


@dataclass(frozen=True)
class Account:
    server: str
    id: str
    acct: str
    access_token: str = field(repr=False)
    scopes: tuple[str, ...] | None = None
    """None if the server has not said."""

    @property
    def key(self) -> str:
        """The same for every token of one account."""
        return f"{self.server} {self.id}"

    def api(self) -> Api:
        return Api(self.server, self.access_token)


@dataclass(frozen=True)
class Registration:
    """Guardian as an app that is registered on a server. A sign-in can use only this address and this scope."""

    server: str
    redirect_uri: str
    scope: str
    id: str
    secret: str = field(repr=False)


@dataclass(frozen=True)
class SignIn:
    """A sign-in that waits for the user's consent on their server."""

    client: Registration
    verifier: str | None = field(repr=False)
    """None on a server without PKCE, which may refuse a verifier."""
    state: str = field(default_factory=secrets.token_urlsafe)

    @property
    def url(self) -> str:
        query = {
            "response_type": "code",
            "client_id": self.client.id,
            "redirect_uri": self.client.redirect_uri,
            "scope": self.client.scope,
            "state": self.state,
        }
        if self.verifier:
            challenge = base64.urlsafe_b64encode(hashlib.sha256(self.verifier.encode()).digest()).rstrip(b"=")
            query |= {"code_challenge": challenge.decode(), "code_challenge_method": "S256"}
        return f"{self.client.server}/oauth/authorize?{urlencode(query)}"


def register(server: str, redirect_uri: str, scope: str) -> Registration:
    api = Api(server)
    registration = {"client_name": "Guardian", "redirect_uris": redirect_uri, "scopes": scope}
    app = api.json(api.request("POST", "/api/v1/apps", registration), dict)
    return Registration(server, redirect_uri, scope, str(app.get("client_id")), str(app.get("client_secret")))


def begin_sign_in(client: Registration) -> SignIn:
    return SignIn(client, secrets.token_urlsafe(48) if _has_pkce(Api(client.server)) else None)


def _has_pkce(api: Api) -> bool:
    try:
        offer = api.json(api.request("GET", "/.well-known/oauth-authorization-server"), dict)
    except (NotFoundError, RefusedError):
        return False
    return "S256" in (offer.get("code_challenge_methods_supported") or ())


def finish_sign_in(sign_in: SignIn, code: str) -> Account:
    client = sign_in.client
    api = Api(client.server)
    grant = {
        "grant_type": "authorization_code",
        "code": code.strip(),
        "client_id": client.id,
        "client_secret": client.secret,
        "redirect_uri": client.redirect_uri,
        "code_verifier": sign_in.verifier,
        "scope": client.scope,
    }
    try:
        token = api.json(api.request("POST", "/oauth/token", grant), dict)
    except (NotFoundError, RefusedError):
        raise InputError(
            cause=f"{client.server} did not accept the sign-in code: it is wrong, used or too old.",
            fix="Start the sign-in again.",
        ) from None
    # OAuth lets a server leave the scope out when it grants all that was asked.
    granted = str(token.get("scope") or client.scope).split()
    return account_for(client.server, str(token.get("access_token")), tuple(granted))


def account_for(server: str, access_token: str, scopes: tuple[str, ...] | None = None) -> Account:
    token = re.sub(r"(?i)^bearer\s+", "", access_token.strip("\ufeff\"' \t\r\n"))
    if not re.fullmatch(r"[!-~]+", token):
        raise InputError(
            cause="The access token is empty, or holds spaces or other characters that no token has.",
            fix="Copy “Your access token” again from Preferences, Development on your server.",
        )
    api = Api(server, token)
    me = api.json(api.call(lambda client: client.account_verify_credentials()), dict)
    if not (me.get("id") and me.get("acct")):
        raise InputError(cause=f"{server} did not say whose token this is.", fix="Check the server's address.")
    return Account(server, str(me["id"]), printable(str(me["acct"])), token, scopes or scopes_of_app(api))
