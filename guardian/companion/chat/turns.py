"""One turn of conversation."""

import uuid
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from guardian.clock import Clock
from guardian.companion.care import Care
from guardian.companion.chat.answer import Answer
from guardian.companion.chat.answerer import Answerer
from guardian.companion.chat.asides import Asides
from guardian.companion.chat.prompt import ASIDE, Exchange, Prompter
from guardian.companion.chat.recall import Recall, Recalled
from guardian.companion.chat.record import quoted
from guardian.companion.grounding import ignores_the_notes, not_an_answer
from guardian.limits import MAX_MESSAGE_LENGTH, checked_text
from guardian.models.generate import Check, LoggedModel, Piece
from guardian.models.types import Entailer
from guardian.store import Store
from guardian.store.lineage import link
from guardian.store.memories import NewMemory
from guardian.store.turns import Attachments
from policies.disclosure import FIXED_TEXT, Disclosure, Generated
from policies.memories import Memory
from policies.questions import holds_a_question, is_about_the_user, question_of_fact, speaks_of_the_same, stands_as_fact

_NEW_CONVERSATION_AFTER = timedelta(minutes=30)
_NOT_REMEMBERED = "I don't know: I don't remember you telling me that. If you tell me now, I will keep it."
_UNSURE = "I don't know for sure."
_THE_CLOSEST = "The closest that you have told me is:"
_FROM_A_FILE = "I looked in an imported file, whose words may not be yours. Check the memories shown with this reply."
_YOURS_TO_WEIGH = "You know best, but this may bear on it. You told me:"


@dataclass(frozen=True)
class Reply:
    reply: Generated
    memories: list[str]
    attached: Attachments = field(default_factory=Attachments)


class Chat:
    def __init__(
        self,
        store: Store,
        model: LoggedModel,
        entailer: Entailer,
        care: Care,
        answerer: Answerer,
        recall: Recall,
        prompter: Prompter,
        asides: Asides,
        clock: Clock,
    ) -> None:
        self._store, self._model, self._entailer, self._care, self._clock = store, model, entailer, care, clock
        self._answerer, self._recall, self._prompter, self._asides = answerer, recall, prompter, asides

    def recent_turns(self, limit: int) -> list[Memory]:
        return self._store.memories.latest_of(("chat", "reply"), limit)

    def is_under_way(self, within: timedelta) -> bool:
        return self._conversation(within) is not None

    def turn(self, message: str) -> Generator[Piece, None, Reply]:
        """The message is saved before any model is called."""
        message = checked_text(message, what="message", limit=MAX_MESSAGE_LENGTH, example="Hello")
        said = self._save(message)
        earlier = [each for each in self._store.memories.in_conversation(said.conversation or "") if each.id != said.id]

        if crisis := self._care.crisis_reply(message):
            reply, asides = (yield from self._say(Answer(crisis), said)), []
        elif answer := self._answerer.answer(said, earlier):
            reply, asides = (yield from self._say(answer, said)), self._asides.after_any_reply(said, earlier)
        else:
            asides, question = self._asides.from_what_was_told(said), question_of_fact(message)
            reply = yield from self._talk(said, question, earlier)
            asides += self._asides.after_any_reply(said, earlier)
            asides = asides or ([] if question else self._asides.question())
        if asides:
            reply = yield from self._add(asides, reply)
        if reply.reply.text:  # It has none if what it came from was forgotten meanwhile.
            self._keep(reply, said)
        return reply

    def _save(self, message: str) -> Memory:
        """One that is sent again on the same day, after its reply failed, is there already."""
        with self._store.db.transaction():
            for last in self.recent_turns(1):
                if (last.kind, last.text, self._clock.local(last.at).date()) == ("chat", message, self._clock.today()):
                    return last
            conversation = self._conversation(_NEW_CONVERSATION_AFTER) or uuid.uuid4().hex
            return self._store.memories.add(NewMemory("chat", message, self._clock.now(), conversation=conversation))

    def _conversation(self, within: timedelta) -> str | None:
        now = self._clock.now()
        return next((turn.conversation for turn in self.recent_turns(1) if abs(now - turn.at) < within), None)

    def _talk(self, said: Memory, question: str | None, earlier: Sequence[Memory]) -> Generator[Piece, None, Reply]:
        """`question` is the question of fact that the message ends with, if any."""
        self._model.prepare()
        exchanges = self._prompter.exchanges_in_view(earlier)
        if question and _only_memory_can_answer(question, found := self._recall.for_a_question(question, said)):
            return (yield from self._answer(question, said, found, exchanges))
        if question:
            found = Recalled([])
        elif holds_a_question(said.text):
            found = self._recall.for_advice(said)
        else:
            found = Recalled(self._recall.for_talk(said, [turn for pair in exchanges for turn in pair]))
        return (yield from self._converse(said, found, exchanges))

    def _answer(
        self, question: str, said: Memory, found: Recalled, exchanges: Sequence[Exchange]
    ) -> Generator[Piece, None, Reply]:
        if not found.memories:  # With nothing to go on, a small model guesses or lectures.
            return (yield from self._say(Answer(_NOT_REMEMBERED), said))
        notes = self._prompter.notes(said, found.memories)
        check = Check(lambda sentence: not_an_answer(sentence, question, notes, self._entailer), _no_answer(found))
        request = self._prompter.request(said, found.memories, exchanges, factual=True)
        reply = Reply((yield from self._model.stream(request, check)), [each.id for each in found.memories])
        if any(each.is_imported for each in found.memories):
            return (yield from self._add([Answer(_FROM_A_FILE)], reply))
        return reply

    def _converse(self, said: Memory, found: Recalled, exchanges: Sequence[Exchange]) -> Generator[Piece, None, Reply]:
        notes, check = self._prompter.notes(said, found.memories), None
        if found.closest:
            check = Check(
                fault_in=lambda sentence: ignores_the_notes(sentence, said.text, notes),
                instead=f"{_YOURS_TO_WEIGH} {quoted([found.closest])}",
            )
        request = self._prompter.request(said, found.memories, exchanges, factual=False)
        return Reply((yield from self._model.stream(request, check)), [each.id for each in found.memories])

    def _say(self, answer: Answer, said: Memory) -> Generator[Piece, None, Reply]:
        inputs = [*(link("memory", each.id) for each in (*answer.memories, said)), *answer.inputs]
        quoting = next((self._store.outputs.generated(each.log_id) for each in answer.memories if each.log_id), None)
        written = self._model.say("chat", answer.text, inputs, quoting)
        yield Piece(written.text, written.disclosure)
        return Reply(written, [each.id for each in answer.memories], answer.attached)

    def _add(self, asides: Sequence[Answer], reply: Reply) -> Generator[Piece, None, Reply]:
        added = ASIDE + " ".join(each.text for each in asides)
        inputs = [source for each in asides for source in each.inputs]
        whole = self._model.say("chat", reply.reply.text + added, inputs, quoting=reply.reply)
        yield Piece(added, Disclosure(FIXED_TEXT))
        proposal_id = next(filter(None, (each.attached.proposal_id for each in asides)), None)
        return Reply(whole, reply.memories, replace(reply.attached, proposal_id=proposal_id))

    def _keep(self, reply: Reply, said: Memory) -> None:
        store, now = self._store, self._clock.now()
        with store.db.transaction():
            store.memories.mark_recalled(reply.memories, now)
            kept = store.memories.add(
                NewMemory(
                    *("reply", reply.reply.text, now),
                    conversation=said.conversation,
                    log_id=reply.reply.log_id,
                    sources=[link("memory", each) for each in reply.memories],
                )
            )
            store.turns.attach(kept.id, reply.attached)


def _only_memory_can_answer(question: str, found: Recalled) -> bool:
    """It is about the user, or about someone or something that they have spoken of."""
    is_familiar = any(speaks_of_the_same(question, each) for each in found.memories)
    return is_about_the_user(question) or is_familiar or found.likely_answers


def _no_answer(found: Recalled) -> str:
    """For when the model's cannot be shown. Only the user's own words are quoted."""
    if found.closest and stands_as_fact(found.closest):
        return f"{_UNSURE} {_THE_CLOSEST} {quoted([found.closest])}"
    return _UNSURE if found.closest else _NOT_REMEMBERED
