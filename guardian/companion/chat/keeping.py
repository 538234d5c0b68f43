"""Keeps the commitments and facts of a chat message, and says what was noted."""

import re
from collections.abc import Sequence
from contextlib import suppress

from connectors.errors import UnavailableError
from guardian.clock import Clock
from guardian.companion.actions import Actor
from guardian.companion.chat.answer import Answer, Heard
from guardian.companion.commitments.answers import answer
from guardian.companion.commitments.keeper import Keeper
from guardian.companion.commitments.notebook import Notebook
from guardian.companion.facts import Facts, Learnt, lines_of
from guardian.companion.listening import Listener
from guardian.models.generate import LoggedModel, Request
from guardian.models.prompting import Message, render
from guardian.store import Store
from guardian.store.actions import Noted
from guardian.store.lineage import link
from guardian.store.turns import Attachments, LooseEnds
from policies.meaning import Clause
from policies.memories import Memory


class Keeping:
    def __init__(
        self,
        store: Store,
        listener: Listener,
        keeper: Keeper,
        facts: Facts,
        actor: Actor,
        model: LoggedModel,
        clock: Clock,
    ) -> None:
        self._store, self._listener, self._keeper, self._facts = store, listener, keeper, facts
        self._actor, self._model, self._clock, self._orders = actor, model, clock, listener.orders

    def keep(self, heard: Heard, taken: Sequence[Clause]) -> tuple[Answer, list[Clause]]:
        """With the clauses that it has dealt with. Those that are `taken` were meant for something else."""
        said, clauses = heard.said, heard.clauses
        orders = self._orders.of(said, clauses, self._in_english)
        with self._listener.keeping(said, clauses, heard.last.thread.uids) as notebook:
            dealt_with = self._as_an_answer(heard.without(*taken), notebook)
            for order in (each for each in orders if clauses[each.place] not in (*taken, *dealt_with)):
                before = len(notebook.remarks) + len(notebook.lines)
                self._keeper.carry_out(order, notebook)
                dealt_with += [clauses[order.place]] * (
                    order.is_sure or len(notebook.remarks) + len(notebook.lines) > before
                )
            told = [each for each in clauses if not (each in dealt_with and each.detail == "detail")]
            return self._told(notebook, self._facts.learn(said, told)), dealt_with

    def _as_an_answer(self, heard: Heard, notebook: Notebook) -> list[Clause]:
        asked = heard.last.thread.question
        if asked is None:
            return []
        # The tagger may take a bare "Friday" for small talk.
        clause = next(iter(heard.clauses), Clause("chat", 0, len(heard.said.text)))
        for first in self._store.memories.by_ids([asked.memory_id]):
            clauses = self._store.meanings.of(first.id) or []
            if asked.clause < len(clauses):
                told = (each for each in self._orders.of(first, clauses) if each.place == asked.clause)
                order = next(told, None) or self._orders.at(first, clauses, asked.clause, asked.act)
                if answer(asked, order, clause, self._clock.local(), self._keeper, notebook):
                    notebook.inputs.append(link("memory", first.id))
                    return [clause]
        return []

    def _told(self, notebook: Notebook, learnt: Sequence[Learnt]) -> Answer:
        said, lines, noted_id = notebook.said, [*notebook.lines, *lines_of(learnt)], None
        inputs = [link("memory", said.id), *notebook.inputs]
        inputs += [link("memory", old.memory_id) for each in learnt for old in each.replaced]
        if lines:
            revisions, facts = (each.revision for each in notebook.versions), (each.fact.id for each in learnt)
            noted_id = self._actor.note(Noted(said.id, tuple(revisions), tuple(facts)), "\n".join(lines), inputs).id
        thread = LooseEnds(
            tuple(dict.fromkeys(notebook.spoken_of if notebook.touched else ())), question=notebook.question
        )
        text = "\n".join([*lines, *notebook.remarks])
        return Answer(text, inputs=inputs * bool(text), attached=Attachments(noted_id=noted_id, thread=thread))

    def _in_english(self, when: str, said: Memory) -> str | None:
        """The one thing that the language model is asked in understanding a message. It may not change a number."""
        prompt = [Message("user", render("time_in_english", when=when))]
        request = Request("time", prompt, [link("memory", said.id)], max_tokens=24, max_sentences=1, is_a_draft=True)

        def fault_in(english: str) -> str | None:
            own, kept = ({int(each) % 12 for each in re.findall(r"\d+", text)} for text in (when, english))
            return None if own <= kept else "it changed a number"

        with suppress(UnavailableError):
            written = self._model.write(request, fault_in)
            return written.text.strip("\"“”.' ") if written else None
        return None
