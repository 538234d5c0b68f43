"""What code adds after a reply: a change of plan or persona, a proposed value, a nudge, or one question of its own."""

from collections.abc import Sequence

from guardian.clock import Clock
from guardian.companion.care import Care
from guardian.companion.chat.answer import Answer
from guardian.companion.drift import Drift
from guardian.companion.persona import PersonaFile
from guardian.companion.planning.planner import Planner
from guardian.feed.proposals import Proposer
from guardian.feed.values import StatedValues
from guardian.store import Store
from guardian.store.lineage import link
from guardian.store.turns import Attachments
from policies.disclosure import Generated
from policies.memories import Memory
from policies.requests import is_an_aim, wishes_in
from policies.values import MAX_STATEMENT_LENGTH

_WISHES_READ = 3


class Asides:
    def __init__(
        self,
        store: Store,
        planner: Planner,
        drift: Drift,
        persona: PersonaFile,
        values: StatedValues,
        proposer: Proposer,
        care: Care,
        clock: Clock,
    ) -> None:
        self._store, self._planner, self._drift, self._persona = store, planner, drift, persona
        self._values, self._proposer, self._care, self._clock = values, proposer, care, clock

    def after_any_reply(self, said: Memory, earlier: Sequence[Memory]) -> list[Answer]:
        nudge = self._care.nudge([*earlier, said])
        return [*map(_retelling, self._persona.untold_changes()), *([Answer(nudge)] if nudge else [])]

    def from_what_was_told(self, said: Memory) -> list[Answer]:
        """It needs no model, so it happens even when the reply fails."""
        replanned = self._planner.replan(said)
        return list(filter(None, [_retelling(replanned) if replanned else None, self._proposal(said)]))

    def question(self) -> list[Answer]:
        """Each is brought up once."""
        for commitment in self._planner.commitments.to_ask_after():
            if self._store.turns.bring_up(commitment.memory.id):
                return [Answer(commitment.question(self._clock), inputs=[link("memory", commitment.memory.id)])]
        for drift in self._drift.open_questions():
            if self._store.turns.bring_up(drift.id):
                return [Answer(drift.text, inputs=[link("memory", drift.id)])]
        return []

    def _proposal(self, said: Memory) -> Answer | None:
        wishes = [each for each in wishes_in(said.text)[:_WISHES_READ] if len(each) <= MAX_STATEMENT_LENGTH]
        for draft in (draft for wish in wishes for draft in self._values.drafts(wish) if not draft.id):
            wish, reading = draft.statement, draft.reading
            is_clear = not reading.question and (draft.acts or is_an_aim(wish))
            if is_clear and (proposal := self._proposer.suggest(wish, reading, [link("memory", said.id)])):
                text = f"That sounds like a value, so I have proposed “{wish}”. Nothing changes unless you accept it."
                return Answer(text, attached=Attachments(proposal_id=proposal.id))
        return None


def _retelling(logged: Generated) -> Answer:
    return Answer(logged.text, inputs=[link("output", logged.log_id)])
