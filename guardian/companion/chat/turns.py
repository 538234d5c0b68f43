"""One turn of conversation: care, understand, act, reply."""

import uuid
from collections.abc import Generator
from dataclasses import dataclass, field, replace
from datetime import timedelta

from connectors.errors import GuardianError
from guardian.clock import Clock
from guardian.companion.care import Care
from guardian.companion.chat.acting import Acting
from guardian.companion.chat.answer import Answer, Heard, as_one
from guardian.companion.chat.asides import Asides
from guardian.companion.chat.talk import Talked, Talker, wants_a_reply
from guardian.companion.listening import Listener
from guardian.limits import MAX_MESSAGE_LENGTH, checked_text
from guardian.models.generate import LoggedModel, Piece
from guardian.store import Store
from guardian.store.lineage import link
from guardian.store.memories import NewMemory
from guardian.store.turns import Attachments
from policies.disclosure import FIXED_TEXT, Disclosure, Generated
from policies.meaning import TALKING, TELLING, Clause
from policies.memories import Memory

_NEW_CONVERSATION_AFTER = timedelta(minutes=30)
_ASIDE = "\n\n"
"""Parts the model's reply from what code adds to it."""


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
        care: Care,
        listener: Listener,
        acting: Acting,
        talker: Talker,
        asides: Asides,
        clock: Clock,
    ) -> None:
        self._store, self._model, self._care, self._listener = store, model, care, listener
        self._acting, self._talker, self._asides, self._clock = acting, talker, asides, clock

    def recent_turns(self, limit: int) -> list[Memory]:
        return self._store.memories.latest_of(("chat", "reply"), limit)

    def is_under_way(self, within: timedelta) -> bool:
        return self._conversation(within) is not None

    def turn(self, message: str) -> Generator[Piece, None, Reply]:
        """The message is saved before any model is called."""
        said = self._save(checked_text(message, what="message", limit=MAX_MESSAGE_LENGTH, example="Hello"))
        if crisis := self._care.crisis_reply(said.text):
            self._store.meanings.save(said, [Clause("tell", 0, len(said.text))])  # Nothing in it is planned.
            return (yield from self._finish(said, None, Answer(crisis)))
        heard = self._understand(said)
        done, left = self._acting.on(heard)
        done, talked = as_one([done, *self._asides.proposal(heard)]), None
        try:
            if wants_a_reply(left, is_answered=bool(done.text), has_acted=len(left.clauses) < len(heard.clauses)):
                talked = yield from self._talker.reply(heard, left, has_acted=bool(done.text))
        except GuardianError as error:
            # What was only told waits for a model that is down. What was done must be said.
            is_only_told = all(each.act in (*TELLING, *TALKING) for each in heard.clauses)
            if not done.text or (is_only_told and self._model.capabilities):
                raise
            done = as_one([done, Answer(str(error))]) if left.all_of(*TALKING) or self._model.capabilities else done
        except GeneratorExit:  # The reader has left, and will find it in the conversation.
            if done.text:
                self._keep(self._joined(said, None, done), said)
            raise
        asides = self._asides.after_any_reply(heard)
        if not (done.text or asides or heard.all_of(*TALKING)):
            asides = self._asides.question()
        return (yield from self._finish(said, talked, as_one([done, *asides])))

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

    def _understand(self, said: Memory) -> Heard:
        self._listener.catch_up_now(but=said.id)
        turns = self._store.memories.in_conversation(said.conversation or "")
        earlier = [each for each in turns if each.id != said.id]
        last = self._store.turns.attachments(earlier[-1].id) if earlier else Attachments()
        return Heard(said, self._listener.read(said), earlier, last)

    def _finish(self, said: Memory, talked: Talked | None, added: Answer) -> Generator[Piece, None, Reply]:
        reply = self._joined(said, talked, added)
        self._keep(reply, said)
        if added.text:
            yield (
                Piece(_ASIDE + added.text, Disclosure(FIXED_TEXT))
                if talked
                else Piece(added.text, reply.reply.disclosure)
            )
        return reply

    def _joined(self, said: Memory, talked: Talked | None, added: Answer) -> Reply:
        used = [each.id for each in (*(talked.memories if talked else ()), *added.memories)]
        inputs = [*(link("memory", each.id) for each in (*added.memories, said)), *added.inputs]
        if talked is None:
            quoting = next((self._store.outputs.generated(each.log_id) for each in added.memories if each.log_id), None)
            return Reply(self._model.say("chat", added.text, inputs, quoting), used, added.attached)
        whole = talked.whole
        if added.text:
            whole = self._model.say("chat", whole.text + _ASIDE + added.text, inputs, quoting=whole)
        return Reply(whole, used, replace(added.attached, written_id=talked.written_id))

    def _keep(self, reply: Reply, said: Memory) -> None:
        store, now = self._store, self._clock.now()
        if not reply.reply.text:  # It has none if what it came from was forgotten meanwhile.
            return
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
