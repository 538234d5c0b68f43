"""Writes the verdicts to the user's server as filters, which their apps then show collapsed."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from connectors.errors import GuardianError, InputError, RateLimitedError, UnavailableError
from connectors.mastodon.filters import NoFiltersError, marked_title
from connectors.mastodon.signin import Account
from connectors.text import printable
from guardian.clock import Clock
from guardian.feed.account import Accounts
from guardian.feed.verdicts import Verdicts
from guardian.home import Home
from guardian.outlets.filter_pass import FilterPass
from guardian.outlets.filter_plan import MAX_ATTACHED, NO_VALUE, Wanted, name_of, value_of, wanted_for
from guardian.outlets.filter_record import FilterRecord
from guardian.outlets.pacing import ROUTINE, SWITCHING, UNFOLDING, WINDOW, Allowance, Pacer, PausedError
from guardian.store import Store
from guardian.store.work import Task

NOTICE = (
    "Your server's admin can see the titles of Guardian's filters and which posts are attached to them. A title says "
    "nothing of your value unless you name it. A post that your app loaded before Guardian attached it stays open, and "
    "nothing new folds while Guardian is not running."
)
MAX_NAME_LENGTH = 60
ATTACHED_FOR = timedelta(days=7)
_CHANGES_PER_STEP = 20
_IDLE_LOOKS = 10
_BY_THE_USER = 1


@dataclass(frozen=True)
class SyncedFilter:
    value_id: str | None
    """Null for the posts that only a correction folds."""
    name: str
    title: str
    """Of its first filter."""
    posts: int


@dataclass(frozen=True)
class FilterSyncState:
    enabled: bool
    allowed: bool | None
    """Whether the sign-in has the scope. Null if the server has not said."""
    notice: str
    filters: list[SyncedFilter]
    waiting_until: datetime | None
    """The rest of the work waits until then, to spare the rate limit."""
    problem: str | None


class FilterSync:
    def __init__(self, home: Home, store: Store, accounts: Accounts, verdicts: Verdicts, clock: Clock) -> None:
        self._home, self._store, self._accounts, self._verdicts, self._clock = home, store, accounts, verdicts, clock
        self._db, self._record, self._pacer = store.db, FilterRecord(store.db), Pacer(store.db, clock)
        self._reached: Wanted | None = None
        self._idle_looks: deque[datetime] = deque(maxlen=_IDLE_LOOKS)
        accounts.before_leaving.append(self._turn_off)

    def state(self) -> FilterSyncState:
        account, chosen = self._accounts.current(), self._record.names()
        key = account.key if account else ""
        made, posts = [own for own in self._record.own(key) if own.filter_id], Counter[str]()
        for own in made:
            posts[value_of(own.value_id)] += own.posts
        filters = [
            SyncedFilter(own.value_id or None, name, marked_title(name, own.mark), posts[own.value_id])
            for own in made
            if own.value_id in posts and (name := name_of(own.value_id, chosen))
        ]
        left = [
            f"Guardian could not remove its filters from your earlier account on {server}. Sign in to it again, or "
            "delete the filters with “Guardian AI” in their titles there."
            for server in (self._record.servers_left_with_filters(key) if account else ())
        ]
        problem = " ".join(filter(None, [self.problem(), *left])) or None
        enabled, waiting_until = bool(account and self._is_on(account)), self._db.moment("filters_resume_at")
        return FilterSyncState(enabled, self._accounts.may("filters"), NOTICE, filters, waiting_until, problem)

    def problem(self) -> str | None:
        return self._db.state("filters_problem")

    def configure(self, *, enabled: bool | None = None, names: Mapping[str, str] | None = None) -> FilterSyncState:
        """Without `enabled` it stays on or off. `names` are by value id. An empty one is the neutral name again."""
        checked = {value_id: self._checked_name(value_id, name) for value_id, name in (names or {}).items()}
        if enabled:
            self._turn_on(checked)
        else:
            self._record.save_names(checked)
        if enabled is None:
            self._store.work.add("filters", [_BY_THE_USER])
        elif not enabled:
            self._turn_off()
        return self.state()

    def is_due(self) -> bool:
        resume_at = self._db.moment("filters_resume_at")
        return resume_at is not None and resume_at <= self._clock.now()

    def reconcile(self, tasks: Sequence[Task]) -> Sequence[Task]:
        """A step for the worker."""
        by_the_user = any(task.subject == _BY_THE_USER for task in tasks)
        with self._home.lock("filters"):
            waiting = self._db.state("filters_resume_at") and not self.is_due()
            done = (waiting and not by_the_user) or self._step(UNFOLDING if by_the_user else ROUTINE)
        return tasks if done else []

    def _is_on(self, account: Account) -> bool:
        return self._db.state("filter_sync") == account.key

    def _checked_name(self, value_id: str, typed: str) -> str:
        name = " ".join(printable(typed).split())
        if self._store.values.get(value_id) is None:
            raise InputError(cause="A title is for a value that does not exist.", fix="See `guardian values list`.")
        if len(name) > MAX_NAME_LENGTH:
            raise InputError(cause=f"A title can have {MAX_NAME_LENGTH} characters.", fix="Shorten it.")
        return name

    def _turn_on(self, names: Mapping[str, str]) -> None:
        with self._home.lock("filters"):
            account = self._accounts.required()
            if not (self._is_on(account) and self._accounts.may("filters")):
                self._try_out(account, names)
            with self._db.transaction():
                self._record.save_names(names)
                self._db.set_state("filter_sync", account.key)
                self._db.set_state("filters_problem", None)
                self._store.work.add("filters", [_BY_THE_USER])

    def _try_out(self, account: Account, names: Mapping[str, str]) -> None:
        """Only a real change shows that the token may make one, and that the server has such filters."""
        wanted = self._wanted(account, self._record.names() | dict(names))
        first = next(iter(wanted.names.items()), (NO_VALUE, name_of(NO_VALUE, {})))
        one_pass = self._pass(account, Wanted(dict([first])), SWITCHING)
        try:
            with self._accounts.writing(account, "filters"):
                one_pass.try_out(first[0])
        finally:
            if self._record.own(account.key):  # If sync stays off, this removes what was made.
                self._store.work.add("filters", [_BY_THE_USER])

    def _turn_off(self) -> None:
        """What cannot be removed now stays queued."""
        work = self._store.work
        with self._home.lock("filters"):
            with self._db.transaction():
                self._db.set_state("filter_sync", None)
                work.add("filters", [_BY_THE_USER])
            with suppress(GuardianError):
                if self._step(SWITCHING):
                    work.finish(work.waiting("filters", limit=2))

    def _step(self, allowance: Allowance) -> bool:
        """Whether there is no more to do for now. A fault that may pass is raised, so that the worker tries again."""
        account, done, resume_at, problem = self._accounts.current(), True, None, None
        try:
            if account and self._is_on(account):
                done = self._bring_level(account, self._wanted(account, self._record.names()), allowance)
            elif account and (self._record.own(account.key) or self._record.is_restored()):
                done = self._clear(account)
        except RateLimitedError as limit:
            resume_at = limit.until
            if not isinstance(limit, PausedError):
                self._db.set_moment("wait_until", limit.until)
        except GuardianError as error:
            explained = UnavailableError(cause="Your server's filters are out of date.", fix=str(error))
            problem = str(explained)
            if isinstance(error, UnavailableError):
                raise explained from error
        finally:
            with self._db.transaction():
                self._db.set_moment("filters_resume_at", resume_at)
                self._db.set_state("filters_problem", problem)
        return done

    def _clear(self, account: Account) -> bool:
        with suppress(NoFiltersError):
            if not self._home.demo:
                return self._bring_level(account, Wanted(), SWITCHING)
        self._record.note_caught_up()
        return True

    def _bring_level(self, account: Account, wanted: Wanted, allowance: Allowance) -> bool:
        now, looks = self._clock.now(), self._idle_looks
        if wanted == self._reached and allowance is ROUTINE and not self._record.is_restored():
            # Looking again finds what was changed by hand, but frequent syncs must not spend the allowance on it.
            if sum(abs(now - look) < WINDOW for look in looks) == _IDLE_LOOKS:
                return True
            looks.append(now)
        self._reached, one_pass = None, self._pass(account, wanted, allowance)
        changes = one_pass.changes()
        step = changes if allowance is SWITCHING else changes[:_CHANGES_PER_STEP]
        if step:
            with self._accounts.writing(account, "filters"):
                if sum(map(one_pass.make, step)) < len(changes):
                    return False
        one_pass.finish()
        self._reached = wanted
        return True

    def _wanted(self, account: Account, names: Mapping[str, str]) -> Wanted:
        since, newest = self._clock.now() - ATTACHED_FOR, self._store.posts.newest(2 * MAX_ATTACHED)
        recent = [each for each in newest if each.server == account.server and each.fetched_at >= since]
        return wanted_for(self._verdicts.of(recent), self._store.values.all(), names, self._clock.local())

    def _pass(self, account: Account, wanted: Wanted, allowance: Allowance) -> FilterPass:
        return FilterPass(account, wanted, self._record, self._pacer, self._clock, allowance)
