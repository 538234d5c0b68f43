"""What code adds after a reply: a change of persona, a proposed value, a nudge, or one question of its own."""

from guardian.companion.care import Care
from guardian.companion.chat.answer import Answer, Heard
from guardian.companion.commitments.book import sources_of
from guardian.companion.commitments.outcomes import Outcomes
from guardian.companion.drift import Drift
from guardian.companion.persona import PersonaFile
from guardian.feed.proposals import Proposer
from guardian.store import Store
from guardian.store.lineage import link
from guardian.store.turns import Attachments
from policies.meaning import SURE
from policies.values import MAX_STATEMENT_LENGTH, Reading


class Asides:
    def __init__(
        self,
        store: Store,
        outcomes: Outcomes,
        drift: Drift,
        persona: PersonaFile,
        proposer: Proposer,
        care: Care,
    ) -> None:
        self._store, self._outcomes, self._drift, self._persona = store, outcomes, drift, persona
        self._proposer, self._care = proposer, care

    def after_any_reply(self, heard: Heard) -> list[Answer]:
        nudge = self._care.nudge([*heard.earlier, heard.said])
        changes = [Answer(each.text, inputs=[link("output", each.log_id)]) for each in self._persona.untold_changes()]
        return [*changes, *([Answer(nudge)] if nudge else [])]

    def question(self) -> list[Answer]:
        """Each is brought up once."""
        for each in self._outcomes.to_ask_after():
            if self._store.turns.bring_up(each.commitment.memory_id or ""):
                return [Answer(self._outcomes.question(each), inputs=sources_of(each.commitment))]
        for drift in self._drift.open_questions():
            if self._store.turns.bring_up(drift.id):
                return [Answer(drift.text, inputs=[link("memory", drift.id)])]
        return []

    def proposal(self, heard: Heard) -> list[Answer]:
        """Of an aim, or a wish for how Guardian talks."""
        for clause in heard.all_of("aim", "manner"):
            words = heard.words(clause).rstrip(".!")
            if clause.chance("aim", "manner") >= SURE and len(words) <= MAX_STATEMENT_LENGTH:
                wish, inputs = words[0].upper() + words[1:], [link("memory", heard.said.id)]
                if proposal := self._proposer.suggest(wish, Reading("none"), inputs):
                    text = (
                        f"That sounds like a value, so I have proposed “{wish}”. Nothing changes unless you accept it."
                    )
                    return [Answer(text, attached=Attachments(proposal_id=proposal.id))]
        return []
