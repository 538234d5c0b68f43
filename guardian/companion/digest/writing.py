"""The words of a digest: its summary, its one question, and what is remembered of the day's feed."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from guardian.clock import Clock
from guardian.companion.commitments.book import Commitments, sources_of
from guardian.companion.commitments.outcomes import Outcomes
from guardian.companion.commitments.wording import in_words
from guardian.companion.digest.tally import Tally
from guardian.companion.drift import is_a_question_of_drift
from guardian.mind.grounding import invented_cause, to_the_user, unsupported
from guardian.models.generate import LoggedModel, Request
from guardian.models.prompting import Message, render
from guardian.models.types import Entailer
from guardian.store import Store
from guardian.store.lineage import link
from guardian.store.memories import NewMemory
from policies.commitments import Commitment
from policies.conduct import Breach
from policies.disclosure import Generated
from policies.facts import Fact
from policies.facts import in_words as fact_in_words
from policies.memories import USERS_OWN_WORDS, Memory
from policies.words import counted, listed

_NOTES_IN_SUMMARY, _SENTENCES = 4, 5
_WORTH_DOUBTING_AFTER = timedelta(days=14)
_OF_A_VALUE = (
    "You said “{}”. Did today have enough of that?",
    "Of all that came in for “{}”, what would you like to remember?",
    "Is “{}” still what you want?",
)
_OF_ANY_DAY = (
    "What was the best part of today?",
    "What would you like tomorrow to have more of?",
    "Who was on your mind today?",
    "What took more of your attention than it deserved?",
)


@dataclass(frozen=True)
class DayNews:
    kind: Literal["fact", "planned", "changed", "cancelled"]
    text: str
    """Put together by code, from its row."""
    memory_id: str


def _told(commitment: Commitment, now: datetime) -> str:
    return commitment.title if commitment.cancelled else in_words(commitment, now)


def _in_a_paragraph(line: str) -> str:
    """A small model keeps the list, and slips back into the first person."""
    sentence = to_the_user(line.lstrip("-*•0123456789. \n").rstrip())
    return sentence + ("" if sentence.endswith((".", "!", "?")) else ".") + " "


class DigestWriter:
    def __init__(
        self, store: Store, book: Commitments, outcomes: Outcomes, model: LoggedModel, entailer: Entailer, clock: Clock
    ) -> None:
        self._store, self._model, self._entailer, self._clock = store, model, entailer, clock
        self._book, self._outcomes = book, outcomes

    def prepare(self) -> None:
        self._model.prepare()

    def notes(self, day: date) -> list[Memory]:
        """What matters most of what was new that day. Words about the feed stand in if there are no others."""
        said = self._store.memories.between(*self._clock.span(day), kinds=USERS_OWN_WORDS)
        new = {each.memory_id for each in self._new_facts({each.id for each in said})}
        told = [each for each in said if each.stands and not (each.cites or self._is_known_already(each, new))]
        about_life = [each for each in told if each.kind in ("chat", "note") and each.importance > 2]
        weightiest = sorted(about_life or told, key=lambda each: each.importance)
        return sorted(weightiest[-_NOTES_IN_SUMMARY:], key=lambda each: each.at)

    def summary(self, day: date) -> tuple[Generated | None, str]:
        """With what to say if there is none."""
        notes = self.notes(day)
        if not notes:
            return None, "You told Guardian nothing on this day, so there is nothing to reflect on."
        texts, inputs = [each.text for each in notes], [link("memory", each.id) for each in notes]

        def cut(sentence: str, _: str) -> Breach | None:
            fault = invented_cause(sentence, texts) or unsupported(sentence, texts, self._entailer)
            return Breach(fault, "") if fault else None

        prompt = [Message("user", render("digest", notes=texts))]
        request = Request("digest", prompt, inputs, 140, max_sentences=_SENTENCES, cut=cut, reword=_in_a_paragraph)
        return self._model.write(request, lambda _: None), "The model wrote nothing that your words support."

    def news(self, day: date) -> list[DayNews]:
        """What the user told that day and Guardian did not know: facts, and commitments that were made or changed."""
        store, now = self._store, self._clock.local()
        said = {each.id for each in store.memories.between(*self._clock.span(day), kinds=USERS_OWN_WORDS)}
        found = [DayNews("fact", fact_in_words(each), each.memory_id) for each in self._new_facts(said) if each.stands]
        for each in (each for each in store.commitments.citing(said) if each == store.commitments.get(each.uid)):
            cause = each.changed_by or each.memory_id or ""
            if cause in said and each.memory_id not in said:
                found.append(DayNews("cancelled" if each.cancelled else "changed", _told(each, now), cause))
            elif cause in said and not each.cancelled:
                found.append(DayNews("planned", _told(each, now), cause))
        return found

    def _new_facts(self, memory_ids: Container[str]) -> list[Fact]:
        firsts = {fact_in_words(each).lower(): each for each in reversed(self._store.facts.all())}
        return [each for each in reversed(firsts.values()) if each.memory_id in memory_ids]

    def _is_known_already(self, said: Memory, new: Container[str]) -> bool:
        clauses = self._store.meanings.of(said.id)
        return bool(clauses) and said.id not in new and all(each.act == "fact" for each in clauses or ())

    def question(
        self, day: date, reflections: Sequence[Memory], unheard: Sequence[str], feed: Tally
    ) -> Generated | None:
        """A value in doubt comes first, then how something went. An empty day gets none."""
        for drift in filter(is_a_question_of_drift, reflections):
            return self._model.say("digest question", drift.text, [link("memory", drift.id)])
        for each in (each for each in self._book.on(day) if each.commitment.title in unheard):
            return self._model.say("digest question", self._outcomes.question(each), sources_of(each.commitment))
        raising = [each for each in feed.by_value if each.raised and each.value_id]
        turn = day.toordinal()
        if raising and turn % 2:
            value = raising[turn // 2 % len(raising)]
            stated = self._store.values.history(value.value_id or "")[-1].at
            wordings = _OF_A_VALUE if self._clock.now() - stated > _WORTH_DOUBTING_AFTER else _OF_A_VALUE[:-1]
            text = wordings[turn // 2 % len(wordings)].format(value.statement)
            return self._model.say("digest question", text, [link("value", value.value_id or "")])
        if feed.counts.posts or self.notes(day):
            return self._model.say("digest question", _OF_ANY_DAY[turn // 2 % len(_OF_ANY_DAY)])
        return None

    def observe(self, day: date, feed: Tally) -> None:
        """One memory for the day's feed, of counts and the user's values. No poster's word is in it."""
        if not feed.counts.posts:
            return
        start, end = self._clock.span(day)
        if earlier := self._store.memories.between(start, end, kinds=["observation"]):
            self._store.memories.delete(each.id for each in earlier)
        values = [each for each in feed.by_value if each.value_id]
        done = [f"{each.raised} raised for “{each.statement}”" for each in values if each.raised]
        done += [f"{each.folded} folded for “{each.statement}”" for each in values if each.folded]
        text = f"On {day:%A} {day.day} {day:%B} the feed had {counted(feed.counts.posts, 'post')}"
        text += f": {listed(done)}." if done else "."
        said = self._model.say("observation", text, [link("value", each.value_id or "") for each in values])
        at = min(self._clock.now(), end - timedelta(seconds=1))
        self._store.memories.add(NewMemory("observation", text, at, log_id=said.log_id))
