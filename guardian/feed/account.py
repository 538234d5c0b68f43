"""The Mastodon account that Guardian reads, and signing in to it."""

from dataclasses import asdict, dataclass
from json import dumps

from pydantic import TypeAdapter, ValidationError

from connectors.errors import InputError, NotReadyError
from connectors.mastodon import signin
from connectors.mastodon.address import find_server
from connectors.mastodon.signin import Account, SignIn
from connectors.mastodon.timeline import MastodonTimelines, Timelines
from guardian.clock import Clock
from guardian.demo import DEMO_ACCOUNT, DemoTimelines
from guardian.home import Home, read_text, write_private
from guardian.store import Store

_ACCOUNT = TypeAdapter(Account)


@dataclass(frozen=True)
class Identity:
    """An account without its secret."""

    acct: str
    server: str


class Accounts:
    def __init__(self, home: Home, store: Store, clock: Clock) -> None:
        self._home, self._store, self._clock = home, store, clock
        self._file = home.data / "account.json"
        self._waiting: dict[str, SignIn] = {}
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

    def identity(self) -> Identity | None:
        account = self.current()
        return Identity(account.acct, account.server) if account else None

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

    def connect(self, server: str, access_token: str) -> Identity:
        return self._keep(signin.account_for(self._find(server), access_token))

    def begin_sign_in(self, server: str, redirect_uri: str) -> SignIn:
        sign_in = signin.begin_sign_in(self._find(server), redirect_uri)
        self._waiting[sign_in.state] = sign_in
        return sign_in

    def finish_sign_in(self, state: str, code: str) -> Identity:
        if state not in self._waiting:
            raise InputError(
                cause="Guardian did not start this sign-in, or has restarted since.", fix="Start it again."
            )
        account = self._keep(signin.finish_sign_in(self._waiting[state], code))
        del self._waiting[state]
        return account

    def _find(self, server: str) -> str:
        if self._home.demo:
            raise NotReadyError(
                cause="The demo takes no real account.", fix="Start Guardian without --demo to sign in."
            )
        return find_server(server)

    def _keep(self, account: Account) -> Identity:
        with self._home.lock("sync"):
            self._adopt(account)
            write_private(self._file, dumps(asdict(account)))
        return Identity(account.acct, account.server)

    def _adopt(self, account: Account) -> None:
        db, identity = self._store.db, f"{account.server} {account.id}"
        with db.transaction():
            if db.state("account") != identity:
                self._store.sources.start_over()
                db.set_state("account", identity)
                db.set_state("wait_until", None)
            db.set_state("sync_problem", None)
            db.set_state("sync_tried_at", None)
