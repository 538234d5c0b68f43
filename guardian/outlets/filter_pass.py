"""One look at the server's filters, and the changes that follow from it.

The server's list is the truth, and each pass starts from it, so a pass that is cut off at any call needs no repair.
"""

from connectors.mastodon.filters import MastodonFilters, marked_title
from connectors.mastodon.http import ServerFaultError
from connectors.mastodon.signin import Account
from guardian.clock import Clock
from guardian.outlets.filter_plan import FilterChange, Wanted, plan, recognise, strays
from guardian.outlets.filter_record import FilterRecord
from guardian.outlets.pacing import ROUTINE, Allowance, Pacer


class FilterPass:
    def __init__(
        self, account: Account, wanted: Wanted, record: FilterRecord, pacer: Pacer, clock: Clock, allowance: Allowance
    ) -> None:
        """`allowance` is for all but attaching, which is always routine."""
        self._account, self._wanted, self._record = account, wanted, record
        self._pacer, self._clock, self._allowance = pacer, clock, allowance
        self._api = account.api()
        self._filters = MastodonFilters(self._api)

    def changes(self) -> list[FilterChange]:
        record, account = self._record, self._account.key
        self._pacer.take(self._api, self._allowance)
        own = record.own(account)
        on_server = self._filters.all()
        held = recognise(on_server, own)
        for each in own:
            found = held[each.value_id][0] if each.value_id in held else None
            state = (found.id, len(found.statuses)) if found else (None, 0)
            if state != (each.filter_id, each.posts):
                record.note(account, each.value_id, *state)
        refused = record.refused(self._clock.now())
        planned = plan(self._wanted, held, {each.value_id: each.mark for each in own})
        if record.is_restored():
            planned = [*strays(on_server, held), *planned]
        return [change for change in planned if not (change.kind == "attach" and change.target in refused)]

    def try_out(self, value_id: str) -> None:
        """Makes the value's filter, or writes it again if it is there."""
        self.changes()
        made = next((own.filter_id for own in self._record.own(self._account.key) if own.value_id == value_id), None)
        self.make(FilterChange("rewrite", value_id, made) if made else FilterChange("create", value_id))

    def make(self, change: FilterChange) -> bool:
        """False if the server refused, and a new look has to tell why."""
        record, account, value_id = self._record, self._account.key, change.value_id
        self._pacer.take(self._api, ROUTINE if change.kind == "attach" else self._allowance)
        match change.kind:
            case "delete":
                self._filters.delete(change.target)
                record.note_gone(account, change.target)
            case "detach":
                self._filters.detach(change.target)
                record.count_posts(account, value_id, -1)
            case "create":
                record.note(account, value_id, self._filters.create(self._title(value_id)), posts=0)
            case "rewrite":
                self._filters.rewrite(change.target, self._title(value_id))
            case "attach":
                return self._attach(value_id, change.target)
        return True

    def finish(self) -> None:
        """Once every change is made, the other filters are surely gone."""
        self._record.keep_only(self._account.key, self._wanted.names)
        self._record.note_caught_up()

    def _title(self, value_id: str) -> str:
        return marked_title(self._wanted.names[value_id], self._record.intend(self._account.key, value_id))

    def _attach(self, value_id: str, status_id: str) -> bool:
        filter_id = next(own.filter_id for own in self._record.own(self._account.key) if own.value_id == value_id)
        try:
            attached = self._filters.attach(str(filter_id), status_id)
        except ServerFaultError:  # One post that the server fails on must not hold up those behind it for good.
            self._record.note_refusal(self._account.server, status_id, self._clock.now())
            raise
        if attached:
            self._record.count_posts(self._account.key, value_id, 1)
        else:
            self._record.note_refusal(self._account.server, status_id, self._clock.now())
        return attached
