"""Answers about the user's plans, and about what Guardian knows and has noticed. Code gives them from the record."""

from collections.abc import Sequence
from datetime import date

from guardian.clock import Clock
from guardian.companion.acquaintance import Acquaintance
from guardian.companion.chat.answer import Answer, Heard, quoted
from guardian.companion.chat.recall import Recall
from guardian.companion.commitments.book import Commitments, sources_of
from guardian.companion.commitments.keeper import Keeper
from guardian.companion.commitments.wording import day_in_words, hours_in_words, in_words, occurrence_in_words
from guardian.companion.facts import Facts
from guardian.companion.planning.planner import Planner
from guardian.models.prompting import clipped
from guardian.store.lineage import link
from guardian.store.turns import Attachments, LooseEnds
from guardian.understanding.time import moments_of, period_in
from policies.commitments import Occurrence
from policies.facts import in_words as fact_in_words
from policies.languages import likely_language
from policies.meaning import Clause
from policies.retrieval import names_a_topic
from policies.words import listed, stems

_COMMITMENTS_TOLD, _FACTS_TOLD, _SAID_TOLD, _INSIGHTS_TOLD, _SAID_OF_A_TOPIC = 20, 15, 5, 2, 3
_WORDS_OF_A_BARE_QUESTION = 3


class LifeAnswers:
    def __init__(
        self,
        planner: Planner,
        book: Commitments,
        keeper: Keeper,
        facts: Facts,
        acquaintance: Acquaintance,
        recall: Recall,
        clock: Clock,
    ) -> None:
        self._planner, self._book, self._keeper, self._facts = planner, book, keeper, facts
        self._acquaintance, self._recall, self._clock = acquaintance, recall, clock

    def answer(self, clause: Clause, heard: Heard) -> Answer | None:
        """None leaves it to the model, with what can be recalled."""
        match clause.act:
            case "agenda":
                return self._agenda(clause, heard)
            case "noticed":
                return self._noticed(heard.words(clause, "topic"), heard)
            case "profile":
                return self._profile()
            case "recall" if asked := period_in(heard.words(clause), self._clock.today()):
                return None if names_a_topic(asked.cut_from(heard.words(clause))) else self._said_then(clause, heard)
        return None

    def _agenda(self, clause: Clause, heard: Heard) -> Answer | None:
        now, title = self._clock.local(), heard.words(clause, "what")
        moments = moments_of(heard.words(clause, "when"), now, language=likely_language(heard.said.text))
        periods = [each.days[0] for each in moments if each.days]
        if not (title or moments) and len(stems(heard.words(clause))) > _WORDS_OF_A_BARE_QUESTION:
            title = heard.words(clause)  # It asks after something, though the tagger marked nothing.
        if title:
            among = [one for each in periods for one in self._book.on(*each)] or self._keeper.coming(now)
            if found := self._keeper.called(title, among).found:
                return _telling(
                    " ".join(f"{in_words(each.commitment, now)}." for each in found), found, "In your plan: "
                )
            if not periods:
                return None
        if not (periods or moments):
            coming, today = self._book.coming(), self._day(now.date())
            later = [each for each in coming if each.day > now.date()][:_SAID_TOLD]
            told = _telling(self._list(later), later, "After that: ")
            inputs = [*today.inputs, *told.inputs]
            thread = LooseEnds(today.attached.thread.uids + told.attached.thread.uids)
            return Answer(f"{today.text} {told.text}" if later else today.text, (), inputs, Attachments(thread=thread))
        first, last = min(periods, default=(now.date(),))[0], max((each.last for each in periods), default=now.date())
        if first == last:
            return self._day(first)
        found = self._book.on(max(first, now.date()), last)
        span = f"From {day_in_words(max(first, now.date()), now.date())} to {day_in_words(last, now.date())}"
        return _telling(self._list(found) if found else "nothing is planned.", found, f"{span}: ")

    def _day(self, day: date) -> Answer:
        plan, found = self._planner.get(day), self._book.on(day)
        when = {0: "Today", 1: "Tomorrow"}.get((day - self._clock.today()).days, f"On {day:%A} {day.day} {day:%B}")
        others = [block for block in plan.blocks if block.kind in ("own", "focus")]
        told = [" at ".join(filter(None, [each.commitment.title, hours_in_words(each)])) for each in found]
        told += [f"time for “{clipped(block.title, 160)}” at {block.start:%H:%M}" for block in others]
        sentences = [f"{when}: {'; '.join(told)}." if told else f"{when}, nothing is planned: you are free."]
        if plan.reading_windows:
            sentences.append(f"You read your feed at {listed([f'{one.start:%H:%M}' for one in plan.reading_windows])}.")
        if plan.quiet_hours:
            quiet = [f"{each.start:%H:%M} to {each.end:%H:%M}" for each in plan.quiet_hours]
            sentences.append(f"Quiet hours are {listed(quiet)}.")
        answer = _telling(" ".join(sentences), found)
        inputs = [*answer.inputs, *(link("memory", block.memory_id) for block in others if block.memory_id)]
        return Answer(answer.text, inputs=inputs, attached=answer.attached)

    def _list(self, found: Sequence[Occurrence]) -> str:
        today, more = self._clock.today(), len(found[_COMMITMENTS_TOLD:])
        told = [f"{each.commitment.title}, {occurrence_in_words(each, today)}" for each in found[:_COMMITMENTS_TOLD]]
        return "; ".join([*told, *[f"and {more} more"] * bool(more)]) + "."

    def _said_then(self, clause: Clause, heard: Heard) -> Answer:
        told = self._recall.said_in_the_period(heard.words(clause), heard.said, _SAID_TOLD)
        return Answer(f"You told me: {quoted(told)}", told) if told else Answer("I don't remember anything from then.")

    def _noticed(self, topic: str, heard: Heard) -> Answer:
        """A small model that is asked for a pattern makes one up, so only reflections and the user's words are told."""
        told = self._recall.said_about(topic, heard.said) if topic else []
        if insights := self._recall.insights(topic, heard.said, told[:_INSIGHTS_TOLD], _INSIGHTS_TOLD):
            return Answer("Here is what I have noticed. " + " ".join(each.text for each in insights), insights)
        if told := sorted(told[:_SAID_OF_A_TOPIC], key=lambda memory: memory.at):
            return Answer(f"I have drawn no conclusion about that yet. You have told me: {quoted(told)}", told)
        return Answer("I don't know yet. I notice things once you have told me more.")

    def _profile(self) -> Answer:
        beliefs = self._acquaintance.beliefs(_SAID_OF_A_TOPIC)
        biography = beliefs.biography.text if beliefs.biography else ""
        facts = [each for each in self._facts.standing() if each.words not in biography]
        facts = sorted(facts, key=lambda each: (bool(each.about), -int(each.id)))[:_FACTS_TOLD]
        said = [*filter(None, [beliefs.biography]), *([] if facts else beliefs.facts)]
        if not (facts or said):
            return Answer("I don't know much about you yet. What you tell me, I will keep.")
        known = " ".join(filter(None, [quoted(said), "; ".join(map(fact_in_words, facts)) + "." * bool(facts)]))
        text = f"You have told me: {known} You can read and change all of it under Memory."
        return Answer(text, said, [link("memory", each.memory_id) for each in facts])


def _telling(text: str, found: Sequence[Occurrence], lead_in: str = "") -> Answer:
    inputs = [source for each in found for source in sources_of(each.commitment)]
    thread = LooseEnds(tuple(dict.fromkeys(each.commitment.uid for each in found)))
    return Answer(lead_in + text, inputs=inputs, attached=Attachments(thread=thread))
