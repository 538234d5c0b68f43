"""Brings a calendar's events in as commitments, all or none."""

from dataclasses import dataclass

from guardian.clock import Clock
from guardian.companion.commitments.book import Commitments
from guardian.store import Store
from policies.commitments import Commitment

_COUNTED = "Added", "Updated", "Already there", "Removed, as cancelled"


@dataclass(frozen=True)
class CalendarImport:
    added: int
    updated: int
    unchanged: int
    removed: int
    """Imported before, and cancelled since."""
    skipped: dict[str, int]
    """By reason."""
    summary: str


class CalendarImporter:
    def __init__(self, store: Store, book: Commitments, clock: Clock) -> None:
        self._db, self._rows, self._book, self._clock = store.db, store.commitments, book, clock

    def take(self, content: bytes) -> CalendarImport:
        """What the user has changed here stays, until the event changes in its own calendar."""
        from guardian.companion.calendar.reading import CalendarReader, series_of

        found = CalendarReader(self._as_imported, self._clock.local()).read(content)
        with self._db.transaction():
            before = self._rows.as_imported()
            changed = [each for uid, each in found.commitments.items() if not _is_as(each, before.get(uid))]
            for each in changed:
                earlier = self._rows.versions(each.uid)
                self._rows.add(each)
                self._rows.delete(earlier)
            ended = [
                uid
                for uid in before.keys() - found.commitments.keys()
                if uid in found.cancelled or series_of(uid) in found.whole
            ]
            self._book.remove_all(ended)
        updated = sum(each.uid in before for each in changed)
        counts = len(changed) - updated, updated, len(found.commitments) - len(changed) + found.own, len(ended)
        lines = [
            f"{name}: {count:,}." for name, count in zip(_COUNTED, counts, strict=True) if count or name == "Added"
        ]
        lines += [f"Skipped, as {reason}: {count:,}." for reason, count in found.skipped.items()]
        return CalendarImport(*counts, dict(found.skipped), " ".join(lines))

    def count(self) -> int:
        return len(self._rows.imported_uids())

    def remove_all(self) -> None:
        with self._db.transaction():
            self._book.remove_all(self._rows.imported_uids())

    def _as_imported(self, uid: str) -> Commitment | None:
        return next(iter(self._rows.versions(uid)), None)


def _is_as(new: Commitment, old: Commitment | None) -> bool:
    return old is not None and (new.title, new.timing, new.lead) == (old.title, old.timing, old.lead)
