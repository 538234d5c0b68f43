"""Proposes values, as after a correction that came with words. Nothing changes until the user says yes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from connectors.errors import NotFoundError
from guardian.feed.naming import Namer
from guardian.feed.values import StatedValues
from guardian.models.generate import LoggedModel
from guardian.store import Store
from guardian.store.lineage import link
from guardian.store.posts import StoredPost
from guardian.store.proposals import Proposal
from guardian.store.work import Task
from policies.values import MAX_EXCEPTIONS, MAX_STATEMENT_LENGTH, Reading, Value
from policies.verdicts import Correction
from policies.wording import posts_of

# "This sort of thing" points at the post, and names nothing.
_POINTS = re.compile(r"\b(?:this|that|these|those|it|ones?|things?|stuff|such|me|i|my)\b", re.IGNORECASE)


class Proposer:
    def __init__(self, store: Store, values: StatedValues, namer: Namer, model: LoggedModel) -> None:
        self._store, self._values, self._namer, self._model = store, values, namer, model

    def waiting(self) -> list[Proposal]:
        return self._store.proposals.waiting()

    def accept(self, proposal_id: str) -> Value:
        with self._store.db.transaction():
            proposal = self._take(proposal_id)
            held = self._values.all()
            by_hand = next((each.by_hand for each in held if each.id == proposal.value_id), frozenset[str]())
            draft = Value(proposal.value_id or "", proposal.statement.text, proposal.reading, by_hand=by_hand)
            value = self._values.save(draft)
            if proposal.correction_id and value not in held:
                self._store.corrections.note_outcome(proposal.correction_id, value.id, value.revision)
            return value

    def decline(self, proposal_id: str) -> None:
        self._take(proposal_id)

    def suggest(self, statement: str, reading: Reading, inputs: Sequence[str] = ()) -> Proposal | None:
        """None if the user holds such a value already, or it is waiting for them."""
        with self._store.db.transaction():
            if self._is_known(statement, reading):
                return None
            self._store.proposals.add(None, self._model.say("proposal", statement, inputs), reading, None)
            return self.waiting()[-1]

    def propose(self, tasks: Sequence[Task]) -> Sequence[Task]:
        for correction in self._store.corrections.by_ids(str(task.subject) for task in tasks):
            if post := self._store.posts.get(correction.post_id or ""):
                self._propose(correction, post)
        return tasks

    def _take(self, proposal_id: str) -> Proposal:
        for proposal in self.waiting():
            if proposal.id == proposal_id:
                self._store.proposals.delete(proposal_id)
                return proposal
        raise NotFoundError(
            cause="No proposal with that id is waiting.", fix="See them with `guardian proposals list`."
        )

    def _propose(self, correction: Correction, post: StoredPost) -> None:
        taught = self._store.corrections.values_taught(correction.id)
        values = self._values.all()
        overruled = next((value for value in values if taught.get(value.id) is False), None)
        if correction.action == "show" and overruled is None:
            return
        said = self._values.draft(correction.because).reading
        names_a_subject = said.subject and not _POINTS.search(said.subject) and not said.question
        if overruled and correction.action == "show":
            wants_it = names_a_subject and said.action not in ("none", overruled.reading.action)
            subject = said.subject if wants_it else self._namer.name(post, other_than=overruled.reading.subject)
            if subject and subject.casefold() != overruled.reading.subject.casefold():
                self._propose_exception(correction, overruled, subject)
        elif names_a_subject and said.action == correction.action:
            self._propose_value(correction, said)
        elif subject := self._namer.name(post):
            self._propose_value(correction, Reading("fold" if correction.action == "fold" else "raise", subject))

    def _propose_exception(self, correction: Correction, value: Value, subject: str) -> None:
        statement, exceptions = f"{value.statement.rstrip('.!')}, except {subject}", value.reading.exceptions
        if subject not in exceptions and len(exceptions) < MAX_EXCEPTIONS and len(statement) <= MAX_STATEMENT_LENGTH:
            self._offer(correction, statement, replace(value.reading, exceptions=(*exceptions, subject)), value)

    def _propose_value(self, correction: Correction, reading: Reading) -> None:
        amount = "Fewer" if reading.action == "fold" else "More"
        statement = f"{amount} posts {'with the tone' if reading.kind == 'tone' else 'about'} {reading.subject}"
        if len(statement) <= MAX_STATEMENT_LENGTH and not self._is_known(statement, reading):
            self._offer(correction, statement, reading, None)

    def _is_known(self, statement: str, reading: Reading) -> bool:
        def gist(words: str, meant: Reading) -> tuple[str, str]:
            return meant.action, (words if meant.is_of_every_post else meant.subject or posts_of(meant)).casefold()

        known = [gist(value.statement, value.reading) for value in self._values.all()]
        known += [gist(each.statement.text, each.reading) for each in self.waiting()]
        return gist(statement, reading) in known

    def _offer(self, correction: Correction, statement: str, reading: Reading, sharpens: Value | None) -> None:
        inputs = self._store.lineage.children(link("correction", correction.id))
        worded = self._model.say("proposal", statement, inputs)
        self._store.proposals.add(correction.id, worded, reading, sharpens)
