"""A correction settles one post at once, and teaches the values that it bears on."""

from collections.abc import Sequence

from connectors.errors import NotFoundError
from guardian.clock import Clock
from guardian.feed.reader import FeedReader
from guardian.feed.values import StatedValues
from guardian.limits import checked_text
from guardian.store import Store
from guardian.store.lineage import ids_among, link
from guardian.store.memories import NewMemory
from guardian.store.scores import LIKENESS
from policies.teaching import lessons_from
from policies.values import MAX_STATEMENT_LENGTH, Value
from policies.verdicts import Correction, CorrectionAction


class Corrector:
    def __init__(self, store: Store, feed: FeedReader, values: StatedValues, clock: Clock) -> None:
        self._store, self._feed, self._values, self._clock = store, feed, values, clock

    def correct(
        self, post_id: str, action: CorrectionAction, value_id: str | None = None, because: str | None = None
    ) -> Correction:
        if because := because and because.strip():
            because = checked_text(because, what="explanation", limit=MAX_STATEMENT_LENGTH, example="Too gloomy")
        with self._store.db.transaction():
            case, now = self._feed.case(post_id), self._clock.now()
            named = self._values.get(value_id) if value_id else None
            lessons = lessons_from(action, named, case, self._values.all())
            correction = self._store.corrections.add(
                post_id, action, value_id=value_id or None, because=because or None, lessons=lessons, now=now
            )
            note = _in_words(correction, [self._values.get(taught) for taught in lessons])
            self._store.memories.add(NewMemory("correction", note, now, sources=[link("correction", correction.id)]))
            self._store.work.add("score", [*lessons, LIKENESS])
            self._store.work.add("propose", [correction.id] if because else [])
        return correction

    def undo(self, correction_id: str) -> list[str]:
        """The ids of the memories that told of it."""
        with self._store.db.transaction():
            if not self._store.corrections.by_ids([correction_id]):
                raise NotFoundError(cause="No correction has that id.", fix="It may have been undone already.")
            taught = self._store.corrections.values_taught(correction_id)
            self._store.corrections.delete(correction_id)
            self._store.work.add("score", [*taught, LIKENESS])
            return ids_among(self._store.lineage.children(link("correction", correction_id)), "memory")


def _in_words(correction: Correction, values: Sequence[Value]) -> str:
    """The post's own words stay out: they are not the user's."""
    under = " and ".join(f"“{value.statement}”" for value in values)
    said = f"I asked Guardian to {correction.action} a post" + (f", under my value {under}" if under else "") + "."
    return f"{said} {correction.because}" if correction.because else said
