"""The Mastodon account that Guardian reads, and signing in to it."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from json import dumps

from pydantic import TypeAdapter, ValidationError

from connectors.errors import GuardianError, InputError, NotReadyError
from connectors.mastodon import signin
from connectors.mastodon.address import find_server
from connectors.mastodon.filters import Filter, MastodonFilters, mark_in
from connectors.mastodon.http import Api, TokenRejectedError
from connectors.mastodon.media import media_origins
from connectors.mastodon.people import following
from connectors.mastodon.scopes import SCOPES, Permission, covers, scopes_for, scopes_of_app
from connectors.mastodon.signin import Account, Registration, SignIn
from connectors.mastodon.timeline import MastodonTimelines, Timelines
from guardian.clock import Clock
from guardian.demo import DEMO_ACCOUNT, DemoTimelines
from guardian.feed.mentions import start_mentions_over
from guardian.home import Home, read_text, write_private
from guardian.store import Store

_ACCOUNT = TypeAdapter(Account)
_CLIENTS = TypeAdapter(list[tuple[datetime, Registration]])
_CLIENTS_LAST = _SERVER_FACTS_LAST = timedelta(hours=1)
_WOULD: dict[Permission, str] = {"filters": "change your filters", "reactions": "favourite, boost or bookmark for you"}


class PermissionMissingError(NotReadyError):
    def __init__(self, server: str, permission: Permission) -> None:
        super().__init__(
            cause=f"Your sign-in does not let Guardian {_WOULD[permission]} ({', '.join(SCOPES[permission])}).",
            fix=f"Sign in again and allow it, in Settings or with `guardian login {server} --{permission}`.",
        )


@dataclass(frozen=True)
class AccountSummary:
    """An account without its secret."""

    acct: str
    server: str


class Accounts:
    def __init__(self, home: Home, store: Store, clock: Clock) -> None:
        self._home, self._store, self._clock = home, store, clock
        self._file = home.data / "account.json"
        self._waiting: dict[str, SignIn] = {}
        self.before_leaving: list[Callable[[], None]] = []
        """Called when another account is about to take over, while this one's token is still there."""
        if home.demo and not store.db.state("account"):
            self._adopt(DEMO_ACCOUNT)
            store.db.set_moment("demo_began", clock.now())

    def current(self) -> Account | None:
        if self._home.demo:
            return DEMO_ACCOUNT
        try:
            return _ACCOUNT.validate_json(read_text(self._file)) if self._file.exists() else None
        except (ValidationError, InputError):
            return None  # Signing in again mends it.

    def identity(self) -> AccountSummary | None:
        account = self.current()
        return AccountSummary(account.acct, account.server) if account else None

    def required(self) -> Account:
        if account := self.current():
            return account
        raise NotReadyError(
            cause="No Mastodon account is connected.", fix="Sign in, in Settings or with `guardian login SERVER`."
        )

    def timelines(self) -> Timelines:
        if began := self._store.db.moment("demo_began"):
            return DemoTimelines(began, self._clock)
        return MastodonTimelines(self.required())

    def api(self) -> Api | None:
        """None in the demo, which has no server."""
        account = self.required()
        return None if self._home.demo else account.api()

    def may(self, permission: Permission) -> bool | None:
        """None if the server has not said, and no call has shown it yet."""
        account = self.current()
        if account is None or self._home.demo or not (account.scopes is None or covers(account.scopes, permission)):
            return False
        if outcome := self._store.db.state(f"may_{permission}"):
            return outcome == "yes"
        return None if account.scopes is None else True

    @contextmanager
    def writing(self, account: Account, permission: Permission) -> Iterator[None]:
        """Around calls that need the permission. A refusal is explained and remembered."""
        if self._home.demo:
            raise NotReadyError(cause="The demo has no server to write to.", fix="Leave the demo first, in Settings.")
        if account.scopes is not None and not covers(account.scopes, permission):
            raise PermissionMissingError(account.server, permission)
        try:
            yield
        except TokenRejectedError as refusal:
            if refusal.code != 403:
                raise
            self._store.db.set_state(f"may_{permission}", "no")
            raise PermissionMissingError(account.server, permission) from None
        self._store.db.set_state(f"may_{permission}", "yes")

    def media_origins(self) -> list[str]:
        """The only origins that pictures may load from: the server and its media hosts. It makes no call."""
        account, learnt = self.current(), self._store.db.state("media_origins") or ""
        return list(dict.fromkeys([account.server, *learnt.split()])) if account and not self._home.demo else []

    def keyword_filters(self) -> list[Filter]:
        """The user's own, from the server."""
        api = self.api()
        return [each for each in MastodonFilters(api).all() if each.keywords and not mark_in(each.title)] if api else []

    def learn_about_server(self) -> None:
        """Whom the user follows, its media hosts, and unrecorded scopes. Once an hour, and under the sync's lock."""
        db, now, account, api = self._store.db, self._clock.now(), self.required(), self.api()
        learnt = db.moment("server_learnt_at")
        if api is None or self._store.sources.wait_until(now) or (learnt and abs(now - learnt) < _SERVER_FACTS_LAST):
            return
        with suppress(GuardianError):  # The next sync tries again.
            db.set_state("media_origins", " ".join(media_origins(api)))
            if account.scopes is None and (scopes := scopes_of_app(api)):
                write_private(self._file, dumps(asdict(replace(account, scopes=scopes))))
            with suppress(TokenRejectedError):  # A token may be made to read posts and no follows.
                self._store.sources.set_followed(following(api, account.id))
            db.set_moment("server_learnt_at", now)

    def connect(self, server: str, access_token: str) -> AccountSummary:
        return self._keep(signin.account_for(self._find(server), access_token))

    def begin_sign_in(
        self, server: str, redirect_uri: str, permissions: Collection[Permission] = (), *, keep_granted: bool = True
    ) -> SignIn:
        origin, before = self._find(server), self.current()
        if keep_granted and before and before.server == origin:
            permissions = [*permissions, *filter(self.may, SCOPES)]
        if keep_granted and (self._store.db.state("filter_sync") or "").startswith(f"{origin} "):
            permissions = [*permissions, "filters"]  # After a restore it is on, with no sign-in.
        sign_in = signin.begin_sign_in(self._client(origin, redirect_uri, " ".join(scopes_for(permissions))))
        self._waiting[sign_in.state] = sign_in
        return sign_in

    def newly_asked(self, state: str) -> list[Permission]:
        """What a sign-in that is under way asks for, and the present one lacks."""
        scopes = self._waiting[state].client.scope.split() if state in self._waiting else []
        return [each for each in SCOPES if covers(scopes, each) and self.may(each) is False]

    def finish_sign_in(self, state: str, code: str) -> AccountSummary:
        if state not in self._waiting:
            raise InputError(
                cause="Guardian did not start this sign-in, or has restarted since.", fix="Start it again."
            )
        account = self._keep(signin.finish_sign_in(self._waiting[state], code))
        del self._waiting[state]
        return account

    def _client(self, server: str, redirect_uri: str, scope: str) -> Registration:
        """A recent one if it fits: Mastodon registers five in ten minutes, and may drop an unused one after a day."""
        file, now = self._home.data / "clients.json", self._clock.now()
        recent = []
        with suppress(OSError, ValidationError):
            recent = [each for each in _CLIENTS.validate_json(file.read_bytes()) if abs(now - each[0]) < _CLIENTS_LAST]
        for _, client in recent:
            if (client.server, client.redirect_uri, client.scope) == (server, redirect_uri, scope):
                return client
        client = signin.register(server, redirect_uri, scope)
        write_private(file, _CLIENTS.dump_json([*recent, (now, client)]).decode())
        return client

    def _find(self, server: str) -> str:
        if self._home.demo:
            raise NotReadyError(cause="The demo takes no real account.", fix="Leave the demo first, in Settings.")
        return find_server(server)

    def _keep(self, account: Account) -> AccountSummary:
        with self._home.lock("sync"):
            if (before := self.current()) and before.key != account.key:
                for tidy_up in self.before_leaving:
                    tidy_up()
            self._adopt(account)
            write_private(self._file, dumps(asdict(account)))
            self.learn_about_server()
        return AccountSummary(account.acct, account.server)

    def _adopt(self, account: Account) -> None:
        db = self._store.db
        with db.transaction():
            if db.state("account") != account.key:
                self._store.sources.start_over()
                start_mentions_over(db)
                db.set_state("account", account.key)
                db.set_state("media_origins", None)
                db.set_state("wait_until", None)
            for key in ("sync_problem", "sync_tried_at", "server_learnt_at", *(f"may_{each}" for each in SCOPES)):
                db.set_state(key, None)
