"""How far the user has read. Only they move it: Guardian does not watch them scroll."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from connectors.errors import NotReadyError
from guardian.feed.marker import Marker
from guardian.feed.offered import Offered
from guardian.store import Store
from guardian.store.marks import Marks

_KEY = "feed_place"


@dataclass(frozen=True)
class Place:
    stopped_at: str | None = None
    """The post to go on from."""
    cursor: str = ""
    """Goes on from there, with all that did not stand above that post."""


@dataclass(frozen=True)
class Marking:
    marked: int
    marking: int
    """Its number, to undo it by. 0 if no post was marked."""


_PLACE = TypeAdapter(Place)


class PlaceKeeper:
    def __init__(self, store: Store) -> None:
        self._db, self._marks = store.db, Marks(store.db)

    def get(self) -> Place:
        return _PLACE.validate_json(self._db.state(_KEY) or "{}")

    def stop_at(self, post_id: str, above: Offered) -> Place:
        self._db.set_state(_KEY, _PLACE.dump_json(Place(post_id, above.cursor)).decode())
        return self.get()

    def unread(self, offered: Offered | None = None, last_id: int | None = None) -> list[str]:
        """Among those that were offered, and up to that id. By default, all."""
        return [
            each
            for each in self._marks.unread()
            if (offered is None or each in offered) and (last_id is None or int(each) <= last_id)
        ]

    def mark_read(self, post_ids: list[str]) -> Place:
        with self._db.transaction():
            self._marks.mark(post_ids)
            self._db.set_state(_KEY, None)
        return self.get()

    def mark_among(self, counted: Offered, last_id: int | None = None) -> Marking:
        """The place stays, since these can be anywhere in the feed."""
        with self._db.transaction():
            post_ids, number = self.unread(counted, last_id), self._marks.latest() + 1
            self._marks.mark(post_ids)
        return Marking(len(post_ids), number if post_ids else 0)

    def follow(self, marker: Marker | None) -> Place:
        """The marker is Home's, so it says nothing of lists and hashtags."""
        if marker is None:
            raise NotReadyError(
                cause="None of your apps has saved a place on your server.",
                fix="Turn on syncing of the reading position in the app, or mark your place here.",
            )
        return self.mark_read(self._marks.unread_at_home(marker.at))

    def has_marked(self) -> bool:
        return bool(self._marks.latest())

    def undo_marking(self, number: int | None = None) -> None:
        """By default, the latest."""
        self._marks.take_back_only(self._marks.latest() if number is None else number)

    def clear(self) -> None:
        with self._db.transaction():
            self._marks.take_back(1)
            self._db.set_state(_KEY, None)
