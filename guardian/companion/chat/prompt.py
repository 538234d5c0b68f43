"""Builds the chat's prompt so that its start, which the model has cached, seldom changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from guardian.clock import Clock
from guardian.companion.aims import Aims
from guardian.companion.chat.answer import Heard
from guardian.companion.chat.recall import still_so
from guardian.companion.commitments.book import Commitments, sources_of
from guardian.companion.commitments.wording import occurrence_in_words
from guardian.companion.facts import Facts
from guardian.companion.persona import PersonaFile
from guardian.mind.grounding import as_the_user, to_the_user
from guardian.models.backends import Capabilities
from guardian.models.generate import LoggedModel, Request
from guardian.models.prompting import Message, clipped, estimate_tokens, render
from guardian.store import Store
from guardian.store.lineage import link
from guardian.understanding.time import days_named_in, retold
from guardian.understanding.time.periods import asks_about_the_past
from policies.commitments import Occurrence
from policies.facts import in_words
from policies.languages import language_name, likely_language
from policies.meaning import Clause
from policies.memories import Memory
from policies.words import excerpt

ReplyKind = Literal["write", "advise", "ask", "recall", "talk"]

_SHARES: dict[ReplyKind, int] = {"write": 5, "advise": 12, "ask": 12, "recall": 60, "talk": 40}
"""A reply may take one part in so many of the model's room."""
_LEAST_TOKENS = 100
_SENTENCES: dict[ReplyKind, int] = {"recall": 1, "talk": 3}
_ANY_NUMBER = 1_000
_NOTES, _NOTE_LENGTH = 3, 240
"""For a small model. A large one gets twice as many, and twice as long."""
_VALUES_IN_PROMPT, _FACTS_IN_PROMPT = 8, 12
# Old exchanges leave in blocks, since each departure empties the cache.
_EXCHANGES_KEPT, _EXCHANGES_DROPPED_AT_ONCE = 2, 12


@dataclass(frozen=True)
class Exchange:
    said: Memory
    reply: Memory
    written: str
    """The model's own part. It would imitate code's answers, "I don't remember" above all."""


def kind_of(clauses: Sequence[Clause]) -> ReplyKind:
    acts = {"recall" if each.act == "agenda" else each.act for each in clauses}
    kinds: tuple[ReplyKind, ...] = ("write", "advise", "ask", "recall")
    return next((kind for kind in kinds if kind in acts), "talk")


class Prompter:
    def __init__(
        self,
        store: Store,
        persona: PersonaFile,
        aims: Aims,
        facts: Facts,
        book: Commitments,
        clock: Clock,
        model: LoggedModel,
    ) -> None:
        self._store, self._persona, self._aims, self._facts = store, persona, aims, facts
        self._book, self._clock, self._model = book, clock, model

    def notes_wanted(self) -> int:
        return _NOTES * self._scale()

    def in_view(self, heard: Heard) -> list[Memory]:
        return [turn for each in self._exchanges(heard) for turn in (each.said, each.reply)]

    def notes(self, said: Memory, recalled: Sequence[Memory]) -> list[str]:
        """Each memory as the model gets it: what still holds and bears on the message, with dates as they stand now."""
        today, is_of_the_past = self._clock.local(said.at).date(), asks_about_the_past(said.text)

        def note(memory: Memory) -> str:
            standing = "" if is_of_the_past and memory.superseded_by else still_so(memory, self._store)
            text = excerpt(standing or memory.text, said.text, _NOTE_LENGTH * self._scale())
            text = clipped(retold(text, self._clock.local(memory.at).date(), today), 2 * _NOTE_LENGTH)
            if memory.speaker:
                return f"{clipped(memory.speaker, 40)} said: {text}"
            if memory.is_imported:
                return f"An imported note says: {text}"
            label = "In the past: " if not standing else "My wish: " if memory.kind == "value" else ""
            return label + (as_the_user(text) if memory.kind == "reflection" else text)

        return list(map(note, recalled))

    def request(self, heard: Heard, kind: ReplyKind, recalled: Sequence[Memory]) -> Request:
        said, persona, room = heard.said, self._persona.read(), self._model.room()
        # A small model drags all of its prompt into each reply, so little is always there.
        values, facts = self._aims.for_talk()[-_VALUES_IN_PROMPT:], self._facts.for_safety()[-_FACTS_IN_PROMPT:]
        system = render(
            "chat_system", persona=persona.text, values=values, facts=map(in_words, facts), today=self._clock.today()
        )
        first, last = Message("system", system), self._user_message(said, kind, recalled)
        spare = room - estimate_tokens([first, last])
        max_tokens = max(_LEAST_TOKENS, min(room // _SHARES[kind], spare))

        shown = [(each, self._messages(each)) for each in self._exchanges(heard)]
        while shown and estimate_tokens(message for _, pair in shown for message in pair) + max_tokens > spare:
            shown = shown[1:]

        seen = [*(turn for each, _ in shown for turn in (each.said, each.reply)), *recalled, said]
        inputs = [link("memory", each) for each in (*(each.memory_id for each in facts), *(each.id for each in seen))]
        advised = [each for each in seen if "advise" in {one.act for one in self._store.meanings.of(each.id) or ()}]
        inputs[:0] = [
            source for turn in advised for each in self._planned(turn) for source in sources_of(each.commitment)
        ]
        return Request(
            purpose="chat",
            messages=[first, *(message for _, pair in shown for message in pair), last],
            inputs=list(dict.fromkeys([*inputs, *(link("value", each.id) for each in values)])),
            max_tokens=max_tokens,
            max_sentences=_SENTENCES.get(kind, _ANY_NUMBER) * self._scale(),
            temperature=0.0 if kind == "recall" else 0.2,
            reword=to_the_user if kind == "recall" and likely_language(said.text) == "en" else str,
            persona=persona.version,
            asked=said.text,
            trusted=[each.text for each in seen if each.is_users_own and not each.is_imported],
            is_a_draft=kind == "write",
        )

    def _planned(self, said: Memory) -> list[Occurrence]:
        """On the days that it names. Not an imported event, whose title anyone may have written."""
        days = days_named_in(said.text, self._clock.local(said.at).date())
        found = [each for day in days for each in self._book.on(day) if each.commitment.source != "import"]
        return found[: self.notes_wanted()]

    def _scale(self) -> int:
        return 2 if (self._model.capabilities or Capabilities()).is_large else 1

    def _exchanges(self, heard: Heard) -> list[Exchange]:
        exchanges = []
        for said, reply in pairwise(heard.earlier):
            written = self._store.outputs.generated(self._store.turns.attachments(reply.id).written_id)
            if said.kind == "chat" and written and written.text:
                exchanges.append(Exchange(said, reply, written.text))
        dropped = max(0, len(exchanges) - _EXCHANGES_KEPT) // _EXCHANGES_DROPPED_AT_ONCE * _EXCHANGES_DROPPED_AT_ONCE
        return exchanges[dropped:]

    def _messages(self, exchange: Exchange) -> list[Message]:
        """Word for word as they were first sent, notes and all."""
        kind = kind_of(self._store.meanings.of(exchange.said.id) or ())
        asked = self._user_message(exchange.said, kind, self._store.memories.by_ids(exchange.reply.cites))
        return [asked, Message("assistant", exchange.written)]

    def _user_message(self, said: Memory, kind: ReplyKind, recalled: Sequence[Memory]) -> Message:
        language = likely_language(said.text)
        facts = [each for each in self._facts.for_safety() if each.since <= said.at] if kind == "advise" else []
        planned = [
            f"In my plan: {clipped(each.commitment.title)}, {occurrence_in_words(each, self._clock.today())}"
            for each in (self._planned(said) if kind == "advise" else ())
        ]
        content = render(
            "chat_turn",
            message=said.text,
            notes=[*self.notes(said, recalled), *planned],
            facts=list(map(in_words, facts[-_FACTS_IN_PROMPT:])),
            kind=kind,
            language=None if language == "en" else language_name(language),
        )
        return Message("user", content)
