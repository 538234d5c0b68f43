"""Decides whether code can answer a message: a request, or a question about the record."""

from guardian.clock import Clock
from guardian.companion.chat.answer import Answer
from guardian.companion.chat.identity import IdentityQuestions
from guardian.companion.chat.intents import Intents
from guardian.companion.chat.recall import Recall
from guardian.companion.chat.record import Record, quoted
from guardian.companion.chat.requests import Requests
from guardian.models.types import Embedder
from guardian.store import Store
from guardian.understanding.commitments import day_asked_about, names_a_coming_day
from guardian.understanding.time import period_in
from policies.identity import honest_answer
from policies.memories import Memory
from policies.questions import asks_if_free, asks_what_was_noticed, asks_what_was_said, topic_of_noticing
from policies.requests import Asked, own_sentences, request_in, without_courtesy

_SAID_TOLD = 5
_INSIGHTS_TOLD = 2
_SAID_OF_A_TOPIC = 3


class Answerer:
    def __init__(
        self, store: Store, requests: Requests, record: Record, recall: Recall, embedder: Embedder, clock: Clock
    ) -> None:
        self._store, self._requests, self._record, self._recall, self._clock = store, requests, record, recall, clock
        self._identity, self._intents = IdentityQuestions(embedder), Intents(embedder)

    def answer(self, said: Memory, earlier: list[Memory]) -> Answer | None:
        """What to do is chosen from the user's own message alone."""
        message, now = said.text, self._clock.local()
        if (asked := request_in(message)) and (answer := self._requests.answer(asked, said, earlier)):
            return answer
        if self._identity.asked_in(message):
            return Answer(honest_answer(message))
        if asks_what_was_said(message) and period_in(message, now.date()):
            return self._said_then(said)
        if asks_if_free(message) and names_a_coming_day(message, now):
            return self._record.plan(day_asked_about(message, now))
        match "noticed" if asks_what_was_noticed(message) else self._intents.of(message):
            case "missed":
                return self._record.missed(message)
            case "why":
                shown = self._store.turns.attachments(earlier[-1].id).post_ids if earlier else ()
                return self._record.why(message, [each.id for each in self._store.posts.by_ids(shown)])
            case "plan":
                return self._record.plan(day_asked_about(message, now))
            case "noticed":
                return self._noticed(said)
            case "about_the_user":
                return self._record.about_the_user()
            case "state_value":
                sentence = without_courtesy(own_sentences(message)[-1])
                return self._requests.answer(Asked("state_value", sentence), said, earlier)
        return None

    def _said_then(self, said: Memory) -> Answer:
        told = self._recall.said_in_the_period(said.text, said, _SAID_TOLD)
        return Answer(f"You told me: {quoted(told)}", told) if told else Answer("I don't remember anything from then.")

    def _noticed(self, said: Memory) -> Answer:
        """A small model that is asked for a pattern makes one up, so only reflections and the user's words are told."""
        topic = topic_of_noticing(said.text)
        told = self._recall.said_about(topic, said) if topic else []
        if insights := self._recall.insights(topic, said, told[:_INSIGHTS_TOLD], _INSIGHTS_TOLD):
            return Answer("Here is what I have noticed. " + " ".join(each.text for each in insights), insights)
        if told := sorted(told[:_SAID_OF_A_TOPIC], key=lambda memory: memory.at):
            return Answer(f"I have drawn no conclusion about that yet. You have told me: {quoted(told)}", told)
        return Answer("I don't know yet. I notice things once you have told me more.")
