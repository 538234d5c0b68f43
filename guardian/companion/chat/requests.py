"""Gathers the changes that a message asks for into one action, which is described and waits for a yes."""

from datetime import datetime, timedelta

from guardian.clock import Clock
from guardian.companion.actions import Actor
from guardian.companion.chat.answer import Answer, Heard
from guardian.companion.chat.recall import Recall
from guardian.companion.chat.value_changes import Offer, ValueChanges
from guardian.store.actions import Forget, MoveReading, as_one
from guardian.store.lineage import link
from guardian.store.turns import Attachments
from guardian.understanding.time import moments_of
from policies.meaning import LIKELY, REQUESTING, Clause
from policies.values import Hours
from policies.words import counted, stems

_READING_TAKES = timedelta(hours=1)
_MAY_BE_A_REQUEST = 0.1


class Requests:
    def __init__(self, actor: Actor, values: ValueChanges, recall: Recall, clock: Clock) -> None:
        self._actor, self._values, self._recall, self._clock = actor, values, recall, clock

    def among(self, heard: Heard) -> list[Clause]:
        """With a change of time that follows talk of a value."""
        follows = self._values.are_spoken_of(heard) and not heard.last.thread.uids
        asking = [each for each in heard.all_of(*REQUESTING) if each.chance(*REQUESTING) >= LIKELY]
        amending = [each for each in heard.all_of("move") if follows and not heard.words(each, "what")]
        return sorted([*asking, *amending], key=lambda each: each.start)

    def among_endings(self, left: Heard) -> list[Clause]:
        """For a message that ended nothing in the user's life, and may have been about the feed."""
        endings = (each for each in left.all_of("ended") if each.chance(*REQUESTING) >= _MAY_BE_A_REQUEST)
        return [each for each in endings if self._values.asks_to_fold(left.words(each))]

    def answer(self, heard: Heard) -> Answer:
        """To a message that is cut down to its requests."""
        offers = [self._offer(clause, heard) for clause in _with_wishes_whole(heard)]
        made, refusals = [each for each in offers if each.changes], [each.text for each in offers if not each.changes]
        if not made:
            return Answer(" ".join(dict.fromkeys(refusals)))
        changes = [change for each in made for change in each.changes]
        inputs = [source for each in made for source in each.inputs]
        if not any(isinstance(each, Forget) for each in changes):  # Or the card would go with the request.
            inputs.append(link("memory", heard.said.id))
        for amended in {each.in_place_of for each in made}:
            if amended and self._actor.get(amended).state == "proposed":
                self._actor.decline(amended)
        description = " ".join(each.text for each in made)
        action = self._actor.propose(as_one(changes), description, inputs)
        text = " ".join([*refusals, description, "Shall I go ahead?"])
        return Answer(text, inputs=inputs, attached=Attachments(action.id))

    def _offer(self, clause: Clause, heard: Heard) -> Offer:
        if clause.act == "forget":
            # With no topic it is the last message that goes, so a word that the tagger does not know must count.
            named = heard.words(clause).partition(" about ")[2].strip(" .!?")
            return self._forget(heard.words(clause, "topic") or (named if stems(named) else ""), heard)
        if clause.act == "reading":
            return self._move_reading(heard.words(clause, "when"))
        return self._values.offer(clause, heard)

    def _forget(self, topic: str, heard: Heard) -> Offer:
        last_said = [each for each in heard.earlier if each.kind == "chat"][-1:]
        doomed = self._recall.all_about(topic, heard.said) if topic else last_said
        if not doomed:
            return Offer("I found nothing about that, so there is nothing to forget.")
        forgetting = Forget(tuple(each.id for each in doomed), heard.said.id)
        # The description names no topic, since it outlives the forgetting.
        description = f"I will forget {self._actor.loss_by(forgetting).in_words}. This request goes too."
        if held := self._actor.values_with_the_words_of(doomed):
            description += f" {counted(len(held), 'value')} with those words will stay in force until removed."
        return Offer(description, [forgetting])

    def _move_reading(self, when: str) -> Offer:
        now = self._clock.local()
        moment = next((each for each in moments_of(when, now) if each.starts), None)
        if moment is None:
            return Offer("To when? Say, for instance, “move reading to the evening” or “move reading to 8pm”.")
        start = moment.starts[0]
        end = moment.ends or (datetime.combine(now, start) + _READING_TAKES).time()
        hours = Hours(start, end if end > start else start.replace(hour=23, minute=59))
        text = f"From today, I will plan your reading for {hours.start:%H:%M} to {hours.end:%H:%M}."
        return Offer(text, [MoveReading((hours,), before=())])


def _with_wishes_whole(heard: Heard) -> list[Clause]:
    """A wish's own reader needs all of it: a second wish, an exception or an end that comes straight after."""
    whole: list[Clause] = []
    for clause in heard.clauses:
        follows = whole and whole[-1].act == "wish" and len(heard.said.text[whole[-1].end : clause.start].split()) <= 2
        if follows and (
            clause.act == "wish" or (clause.act in ("except", "extend") and not heard.words(clause, "topic"))
        ):
            whole[-1] = Clause("wish", whole[-1].start, clause.end)
        else:
            whole.append(clause)
    return whole
