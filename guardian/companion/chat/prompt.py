"""Builds the chat's prompt so that its start, which the model has cached, seldom changes."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from guardian.clock import Clock
from guardian.companion.grounding import as_the_user, to_the_user
from guardian.companion.persona import PersonaFile
from guardian.companion.planning.planner import Planner
from guardian.models.generate import Request
from guardian.models.prompting import Message, clipped, estimate_tokens, render
from guardian.store import Store
from guardian.store.lineage import link
from guardian.understanding.commitments import asks_about_the_day, quiet_hours_in, retold
from policies.disclosure import FIXED_TEXT
from policies.memories import Memory
from policies.questions import holds_a_question, question_of_fact
from policies.requests import is_an_aim
from policies.values import Value
from policies.words import excerpt

ASIDE = "\n\n"
"""Parts a reply from what code adds to it."""
_REPLY_TOKENS = 200
_REPLY_SENTENCES = 3
_NOTE_LENGTH = 200
_VALUES_IN_PROMPT = 8
# Old exchanges leave in blocks, since each departure empties the cache.
_EXCHANGES_KEPT, _EXCHANGES_DROPPED_AT_ONCE = 2, 12

Exchange = tuple[Memory, Memory]


class Prompter:
    def __init__(
        self,
        store: Store,
        persona: PersonaFile,
        planner: Planner,
        clock: Clock,
        room: Callable[[], int],
    ) -> None:
        """`room` gives the number of tokens that the model can read."""
        self._store, self._persona, self._planner, self._clock = store, persona, planner, clock
        self._room = room

    def exchanges_in_view(self, earlier: Sequence[Memory]) -> list[Exchange]:
        """Only those that the model wrote. It would imitate code's answers, "I don't remember" above all."""
        exchanges = [
            (said, reply)
            for said, reply in pairwise(earlier)
            if said.kind == "chat" and reply.disclosure and FIXED_TEXT not in reply.disclosure.model
        ]
        dropped = max(0, len(exchanges) - _EXCHANGES_KEPT) // _EXCHANGES_DROPPED_AT_ONCE * _EXCHANGES_DROPPED_AT_ONCE
        return exchanges[dropped:]

    def notes(self, said: Memory, recalled: Sequence[Memory]) -> list[str]:
        """Each memory as the model gets it: cut to what bears on the message, with its dates as they stand now."""
        today = self._clock.local(said.at).date()

        def note(memory: Memory) -> str:
            text = retold(excerpt(memory.text, said.text, _NOTE_LENGTH), self._clock.local(memory.at).date(), today)
            if memory.speaker:
                return f"{clipped(memory.speaker, 40)} said: {clipped(text)}"
            return _label_of(memory) + clipped(as_the_user(text) if memory.kind == "reflection" else text)

        return list(map(note, recalled))

    def request(
        self, said: Memory, recalled: Sequence[Memory], exchanges: Sequence[Exchange], factual: bool
    ) -> Request:
        today, persona = self._clock.today(), self._persona.read()
        # A small model drags all of its prompt into each reply, so only values about its own conduct are always there.
        values = list(filter(_is_about_conduct, self._store.values.all()))[-_VALUES_IN_PROMPT:]
        intentions = self._planner.get(today).intentions if asks_about_the_day(said.text) and not factual else None
        system = Message("system", render("chat_system", persona=persona.text, values=values, today=today))
        last = self._user_message(said, recalled, intentions.text if intentions else None)

        shown = [(exchange, self._messages(*exchange)) for exchange in exchanges]
        while (
            shown
            and estimate_tokens([system, *(m for _, pair in shown for m in pair), last]) + _REPLY_TOKENS > self._room()
        ):
            shown = shown[1:]

        seen = [*(turn for exchange, _ in shown for turn in exchange), *recalled, said]
        inputs = [link("memory", each.id) for each in seen] + [link("value", each.id) for each in values]
        inputs += [link("output", intentions.log_id)] if intentions else []
        return Request(
            purpose="chat",
            messages=[system, *(message for _, pair in shown for message in pair), last],
            inputs=list(dict.fromkeys(inputs)),
            max_tokens=_REPLY_TOKENS,
            max_sentences=1 if factual or (recalled and holds_a_question(said.text)) else _REPLY_SENTENCES,
            temperature=0.0 if factual else 0.2,
            reword=to_the_user if factual else str,
            persona=persona.version,
            asked=said.text,
            trusted=[each.text for each in seen if each.is_users_own and not each.is_imported],
        )

    def _messages(self, said: Memory, reply: Memory) -> list[Message]:
        """Word for word as they were first sent, notes and all."""
        asked = self._user_message(said, self._store.memories.by_ids(reply.cites), None)
        return [asked, Message("assistant", reply.text.partition(ASIDE)[0])]

    def _user_message(self, said: Memory, recalled: Sequence[Memory], plan: str | None) -> Message:
        wants = "fact" if question_of_fact(said.text) else "advice" if holds_a_question(said.text) else "talk"
        notes = self.notes(said, recalled)
        return Message("user", render("chat_turn", message=said.text, notes=notes, plan=plan, wants=wants))


def _is_about_conduct(value: Value) -> bool:
    return value.guides_companion and not (is_an_aim(value.statement) or quiet_hours_in(value.statement))


def _label_of(memory: Memory) -> str:
    if memory.is_imported:
        return "An imported note says: "
    return "In the past: " if memory.superseded_by else "My wish: " if memory.kind == "value" else ""
