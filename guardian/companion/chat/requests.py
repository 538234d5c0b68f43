"""Answers a request. Finding happens at once; a change is only described, and waits for a yes."""

import re
from dataclasses import replace
from datetime import time

from connectors.errors import GuardianError, InputError
from guardian.clock import Clock
from guardian.companion.actions import Action, Actor
from guardian.companion.chat.answer import Answer
from guardian.companion.chat.recall import Recall
from guardian.companion.chat.record import Record
from guardian.feed.values import StatedValues
from guardian.store import Store
from guardian.store.actions import AddValue, Change, Forget, MoveReading, RemoveValue
from guardian.store.lineage import link
from guardian.store.turns import Attachments
from guardian.understanding.commitments import hours_in
from policies.memories import Memory
from policies.requests import Asked, agrees_to, order_in
from policies.values import Hours
from policies.wording import meaning_of
from policies.words import counted, stems

_NEVER_ON_MASTODON = "I never post, like, boost or follow. That is yours alone to do, in the feed or in your own app."
_SAY_WHICH = "Say it again with that in it, or add it on the Values page and choose there."


class Requests:
    def __init__(
        self, store: Store, actor: Actor, values: StatedValues, recall: Recall, record: Record, clock: Clock
    ) -> None:
        self._store, self._actor, self._values = store, actor, values
        self._recall, self._record, self._clock = recall, record, clock

    def answer(self, asked: Asked, said: Memory, earlier: list[Memory]) -> Answer | None:
        """None if it was ordinary talk after all."""
        match asked.kind:
            case "yes" | "no":
                settled, order = self._settle(asked, earlier), order_in(said.text)  # As in "ok, undo that".
                return self.answer(order, said, earlier) if order and not settled else settled
            case "undo":
                return self._undo(earlier)
            case "find":
                return self._record.find(asked.about)
            case "forget":
                return self._forget(asked.about, said, earlier)
            case "state_value":
                return self._state_value(asked.about, said)
            case "unmute":
                return self._unmute(asked.about, said)
            case "move_reading":
                return self._move_reading(asked.about, said)
            case "on_mastodon":
                return Answer(_NEVER_ON_MASTODON)

    def _propose(self, change: Change, description: str, *inputs: str) -> Answer:
        action = self._actor.propose(change, description, inputs)
        return Answer(f"{description} Shall I go ahead?", inputs=inputs, attached=Attachments(action.id))

    def _settle(self, answer: Asked, earlier: list[Memory]) -> Answer | None:
        """A yes counts only straight after the question."""
        asked = self._just_spoken_of(earlier)
        if asked is None or asked.state != "proposed":
            return None
        if answer.kind == "no":
            return _about(self._actor.decline(asked.id), "All right. I have changed nothing.")
        if not agrees_to(asked.kind, answer):
            return _about(asked, "I have changed nothing, as you may mean something else. Shall I do it, yes or no?")
        try:
            return _about(self._actor.confirm(asked.id), "Done. Say “undo” if you change your mind.")
        except GuardianError as error:
            return Answer(str(error))

    def _undo(self, earlier: list[Memory]) -> Answer:
        """Past a change that is for good, it asks first: the user may have meant that one."""
        done, offered = self._actor.done(), self._just_spoken_of(earlier)
        if not done:
            return Answer("I have changed nothing that I could undo.")
        meant = offered if offered and offered.can_undo and not done[0].can_undo else done[0]
        try:
            return _about(self._actor.undo(meant.id), "I have undone that.")
        except GuardianError as error:
            before = next((each for each in done if each.can_undo), None)
            if meant.can_undo or before is None:
                return Answer(str(error))
            offer = f"Say “undo” again to take back an earlier change, of which I said: {before.description.text}"
            inputs = [link("output", before.description.log_id)]
            return Answer(f"{error} {offer}", inputs=inputs, attached=Attachments(before.id))

    def _just_spoken_of(self, earlier: list[Memory]) -> Action | None:
        action_id = self._store.turns.attachments(earlier[-1].id).action_id if earlier else None
        return self._actor.get(action_id) if action_id else None

    def _forget(self, topic: str, said: Memory, earlier: list[Memory]) -> Answer:
        last_said = [each for each in earlier if each.kind == "chat"][-1:]
        doomed = self._recall.all_about(topic, said) if topic else last_said
        if not doomed:
            return Answer("I found nothing about that, so there is nothing to forget.")
        forgetting = Forget(tuple(each.id for each in doomed), said.id)
        # The description names no topic, since it outlives the forgetting.
        description = f"I will forget {self._actor.loss_by(forgetting).in_words}. This request goes too."
        if held := [each for each in self._values.all() if any(each.statement == one.text for one in doomed)]:
            description += f" {counted(len(held), 'value')} with those words will stay in force until removed."
        return self._propose(forgetting, description)

    def _state_value(self, sentence: str, said: Memory) -> Answer | None:
        if not sentence:
            return None
        try:
            drafts = self._values.drafts(sentence[0].upper() + sentence[1:])
        except InputError as error:
            return Answer(f"I have changed nothing. {error}")
        for unclear in (each.reading for each in drafts if each.reading.question):
            choices = " or ".join(f"“{each.label}”" for each in unclear.choices)
            told = ["I have changed nothing yet.", unclear.question, choices and f"I can do: {choices}.", _SAY_WHICH]
            return Answer(" ".join(filter(None, told)))
        acting = [each for each in drafts if each.acts]
        held = self._values.all()
        new = tuple(replace(each, id="") for each in acting if each not in held)
        if not new:
            return Answer("One of your values does that already.") if acting else None
        zone = self._clock.zone
        adding = [f"I will add the value “{each.statement}”. {meaning_of(each.reading, zone)}" for each in new]
        return self._propose(AddValue(new), " ".join(adding), link("memory", said.id))

    def _unmute(self, topic: str, said: Memory) -> Answer:
        def shared_words(statement: str) -> int:
            return len(stems(topic) & stems(statement))

        folding = [
            each for each in self._values.all() if each.reading.action == "fold" and shared_words(each.statement)
        ]
        if not folding:
            return Answer("None of your values folds that.")
        value = max(reversed(folding), key=lambda each: shared_words(each.statement))
        description = f"I will remove your value “{value.statement}”."
        return self._propose(RemoveValue(value.id), description, link("memory", said.id), link("value", value.id))

    def _move_reading(self, when: str, said: Memory) -> Answer:
        hours = hours_in(re.sub(r"\bfrom .*?(?=\bto the\b)", "", when), self._clock.local())
        if hours is None or hours.start == time(23, 59):
            return Answer("To when? Say, for instance, “move reading to the evening” or “move reading to 8pm”.")
        description = f"From today, I will plan your reading for {hours.start:%H:%M} to {hours.end:%H:%M}."
        return self._propose(
            MoveReading((Hours(hours.start, hours.end),), before=()), description, link("memory", said.id)
        )


def _about(action: Action, text: str) -> Answer:
    return Answer(text, attached=Attachments(action.id))
