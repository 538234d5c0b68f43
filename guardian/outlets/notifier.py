"""Takes reminders beyond the pages: to the desktop, and to a push service."""

import hashlib
from collections.abc import Sequence

from connectors.errors import GuardianError, NotReadyError
from guardian.companion.commitments.reminders import Reminder, Reminders
from guardian.outlets.desktop import show_on_desktop
from guardian.outlets.push import push
from guardian.settings import ReminderSettings
from guardian.store.database import Database

_NAMED = 4
_TEST = "Guardian test", "Reminders will arrive like this."


class Notifier:
    """A way that is off still takes its reminders, so that turning it on brings no old ones."""

    def __init__(self, db: Database, reminders: Reminders, settings: ReminderSettings) -> None:
        self._db, self._reminders, self._settings = db, reminders, settings
        self._address = hashlib.sha256(settings.push_url.encode()).hexdigest()[:16]

    def notify_desktop(self) -> None:
        if (rings := self._reminders.claim("desktop")) and self._settings.desktop:
            show_on_desktop(*_notice(self._reminders.described(rings)))

    def push(self) -> None:
        is_on = bool(self._settings.push_url)
        if (rings := self._reminders.claim("push", may_fail=is_on)) and is_on:
            self._push(*_notice(self._reminders.described(rings)))
            self._reminders.mark("push", rings)

    def test(self) -> list[str]:
        """Tries each way that is on, and says how it went."""
        ways = [
            (self._settings.desktop, show_on_desktop, "A notification was sent to the desktop."),
            (self._settings.push_url, self._push, "The push service took it."),
        ]
        results = []
        for send, done in [(send, done) for is_on, send, done in ways if is_on]:
            try:
                send(*_TEST)
                results.append(done)
            except GuardianError as error:
                results.append(str(error))
        if not results:
            raise NotReadyError(cause="There is nowhere to send a test.", fix="Turn a way on, and save that first.")
        return results

    def problem(self) -> str | None:
        """The last push's, until one gets through or the address changes."""
        address, _, problem = (self._db.state("push_problem") or "").partition(" ")
        return problem if address == self._address else None

    def _push(self, heading: str, text: str) -> None:
        try:
            push(self._settings.push_url, heading, text)
        except GuardianError as error:
            self._db.set_state("push_problem", f"{self._address} {error}")
            raise
        self._db.set_state("push_problem", None)


def _notice(reminders: Sequence[Reminder]) -> tuple[str, str]:
    """One for all that are due together."""
    lines = [f"{'Missed: ' * each.is_over}{each.title} ({each.when})" for each in reminders[:_NAMED]]
    lines += [f"and {len(reminders) - _NAMED:,} more in Guardian"] if reminders[_NAMED:] else []
    return f"{len(reminders):,} reminders" if reminders[1:] else "Reminder", "\n".join(lines)
