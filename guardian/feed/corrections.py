"""A correction settles one post at once, and teaches the values that it bears on."""

from collections.abc import Sequence
from dataclasses import dataclass

from connectors.errors import NotFoundError
from guardian.clock import Clock
from guardian.feed.reader import FeedReader
from guardian.feed.values import StatedValues, is_judging
from guardian.limits import checked_text
from guardian.store import Store
from guardian.store.lineage import ids_among, link
from guardian.store.memories import NewMemory
from guardian.store.proposals import Proposal
from guardian.store.scores import LIKENESS
from policies.ranking import FeedPost
from policies.teaching import lessons_from
from policies.values import MAX_STATEMENT_LENGTH, Value
from policies.verdicts import Correction, CorrectionAction


@dataclass(frozen=True)
class AcceptedProposal:
    """A value that the user accepted from a correction's proposal, and still holds."""

    value_id: str
    statement: str
    earlier_revision: int | None
    """What it was before. None for a new value."""
    stays: bool
    """The user has changed it since, so an undo takes it back only if they say so."""


@dataclass(frozen=True)
class Aftermath:
    """What has followed from a correction."""

    similar: list[FeedPost]
    """The other posts that it decides."""
    proposal: Proposal | None
    value: AcceptedProposal | None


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

    def get(self, correction_id: str) -> Correction:
        for correction in self._store.corrections.by_ids([correction_id]):
            return correction
        raise NotFoundError(cause="No correction has that id.", fix="It may have been undone already.")

    def aftermath(self, correction_id: str) -> Aftermath:
        followers = self._feed.posts(self._store.corrections.followers(correction_id))
        leading = ((each, reason) for each in followers for reason in each.verdict.reasons[:1])
        return Aftermath(
            [
                each
                for each, why in leading
                if (why.decided_by, why.correction_id) == ("similar_correction", correction_id)
            ],
            next((each for each in self._store.proposals.waiting() if each.correction_id == correction_id), None),
            self._outcome(correction_id),
        )

    def is_settling(self) -> bool:
        """Whether more may still follow from a correction."""
        return is_judging(self._store) or bool(self._store.work.waiting("propose", 1))

    def undo(self, correction_id: str, *, with_value: bool = False) -> list[str]:
        """The ids of the memories that told of it. `with_value` takes its value back even if that has changed since."""
        with self._store.db.transaction():
            correction_id = self.get(correction_id).id
            if (outcome := self._outcome(correction_id)) and (with_value or not outcome.stays):
                if outcome.earlier_revision:
                    self._values.revert(outcome.value_id, outcome.earlier_revision)
                else:
                    self._values.remove(outcome.value_id)
            taught = self._store.corrections.values_taught(correction_id)
            self._store.corrections.delete(correction_id)
            self._store.work.add("score", [*taught, LIKENESS])
            return ids_among(self._store.lineage.children(link("correction", correction_id)), "memory")

    def _outcome(self, correction_id: str) -> AcceptedProposal | None:
        value_id, revision = self._store.corrections.outcome(correction_id) or ("", 0)
        if (value := self._store.values.get(value_id)) is None:
            return None
        # An earlier wording may have been forgotten, and then there is nothing to go back to.
        can_go_back = revision == 1 or any(each.revision == revision - 1 for each in self._values.history(value_id))
        return AcceptedProposal(
            value_id, value.statement, revision - 1 or None, value.revision != revision or not can_go_back
        )


def _in_words(correction: Correction, values: Sequence[Value]) -> str:
    """The post's own words stay out: they are not the user's."""
    under = " and ".join(f"“{value.statement}”" for value in values)
    said = f"I asked Guardian to {correction.action} a post" + (f", under my value {under}" if under else "") + "."
    return f"{said} {correction.because}" if correction.because else said
