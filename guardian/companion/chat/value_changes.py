"""The change to the values that one clause asks for. Nothing here carries it out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from connectors.errors import InputError
from guardian.clock import Clock
from guardian.companion.actions import Actor
from guardian.companion.chat.answer import Heard
from guardian.feed.values import StatedValues
from guardian.models.types import Embedder
from guardian.store.actions import AddValue, RemoveValue, ReviseValue, Single, SnoozeValue
from guardian.store.lineage import link
from guardian.understanding.time import limits_in, meanings_of
from policies.meaning import Clause
from policies.values import MAX_EXCEPTIONS, MAX_STATEMENT_LENGTH, Value
from policies.wording import meaning_of
from policies.words import key_words, stems

_ABOUT_THE_SAME = 0.55
_SAY_WHICH = "Say it again with that in it, or add it on the Values page and choose there."
_USUAL_PAUSE = timedelta(days=1)
_PLAINLY_AN_UNMUTE = 0.9
"""To the reader of wishes, "delete the football filter" folds football too."""


@dataclass(frozen=True)
class Offer:
    text: str
    changes: Sequence[Single] = ()
    """With none, the text says why."""
    inputs: Sequence[str] = ()
    in_place_of: str | None = None
    """The action that it amends."""


class ValueChanges:
    def __init__(self, values: StatedValues, actor: Actor, embedder: Embedder, clock: Clock) -> None:
        self._values, self._actor, self._embedder, self._clock = values, actor, embedder, clock

    def are_spoken_of(self, heard: Heard) -> bool:
        """Whether "make it two weeks" would be about a value."""
        return bool(self._waiting(heard) or heard.last.thread.value_ids)

    def asks_to_fold(self, words: str) -> bool:
        """The reader of wishes knows a direction better than the tagger, to which "no more X" looks like an ending."""
        readings = [each.reading for each in self._values.read(words[:MAX_STATEMENT_LENGTH])]
        return all(each.action == "fold" and not each.question and not each.is_of_every_post for each in readings)

    def offer(self, clause: Clause, heard: Heard) -> Offer:
        is_in_doubt = clause.act == "unmute" and clause.chance("unmute") < _PLAINLY_AN_UNMUTE
        if clause.act == "wish" or (is_in_doubt and self.asks_to_fold(heard.words(clause))):
            return self._add(heard.words(clause))
        topic = heard.words(clause, "topic") or (heard.words(clause, "what") if clause.act == "move" else "")
        if (waiting := self._waiting(heard)) and clause.act in ("move", "extend", "except"):
            return self._amend_drafts(waiting, self._called(topic, waiting) or waiting, clause, heard)
        held = self._values.all()
        meant = (
            self._called(topic, held) if topic else [each for each in held if each.id in heard.last.thread.value_ids]
        )
        if not (meant or topic):
            meant = [each for each in held if each.acts] if clause.act in ("pause", "resume") else held[-1:]
        if clause.act == "unmute":  # Of "football", the one that hides it.
            meant = [each for each in meant if each.reading.action == "fold"] or meant
        if clause.act == "resume":
            paused = [each for each in meant if each.snoozed_until(self._clock.now())]
            # "Bring football back" ends a mute that was never paused.
            meant, clause = (paused, clause) if paused or not topic else (meant, replace(clause, act="unmute"))
        if not meant:
            return Offer("None of your values fits that, so I have changed nothing.")
        return _together([self._change(value, clause, heard) for value in meant])

    def _change(self, value: Value, clause: Clause, heard: Heard) -> Offer:
        now, inputs, named = self._clock.local(), [link("value", value.id)], f"your value “{value.statement}”"
        if clause.act == "unmute":
            return Offer(f"I will remove {named}.", [RemoveValue(value.id)], inputs)
        if clause.act == "resume":
            return Offer(f"I will wake {named}.", [SnoozeValue(value.id, None, value.snoozed_until(now))], inputs)
        if clause.act == "pause":
            meanings = meanings_of(heard.words(clause, "when"), now)
            until = self._clock.local(next((each.until for each in meanings if each.until), now + _USUAL_PAUSE))
            text = f"I will pause {named} until {until:%a} {until.day} {until:%b, %H:%M}."
            return Offer(text, [SnoozeValue(value.id, until, value.snoozed_until(now))], inputs)
        if (draft := self._amended(value, clause, heard)) is None:
            return _not_understood(clause)
        text = f"I will change {named} to “{draft.statement}”. {meaning_of(draft.reading, self._clock.zone)}"
        return Offer(text, [ReviseValue(value.id, value.revision, draft)], inputs)

    def _add(self, sentence: str) -> Offer:
        try:
            read = self._values.drafts(sentence[0].upper() + sentence[1:])
        except InputError as error:
            return Offer(f"I have changed nothing. {error}")
        drafts = [one for each in read for one in _settled(each)]
        for unclear in (each.reading for each in drafts if each.reading.question):
            choices = " or ".join(f"“{each.label}”" for each in unclear.choices)
            told = ["I have changed nothing yet.", unclear.question, choices and f"I can do: {choices}.", _SAY_WHICH]
            return Offer(" ".join(filter(None, told)))
        held, acting = self._values.all(), [each for each in drafts if each.acts]
        new = [replace(each, id="") for each in acting if each not in held]
        if not new:
            unread = "I could not make a rule for your feed of that, so I have changed nothing. Try “mute football”."
            return Offer("One of your values does that already." if acting else unread)
        opposed = [each for each in held if any(_are_opposed(each, draft) for draft in new)]
        removals = [
            Offer(f"I will remove your value “{each.statement}”.", [RemoveValue(each.id)], [link("value", each.id)])
            for each in opposed
        ]
        doubts = [
            Offer(f"I was unsure of one thing: {each.reading.question} I took “{each.reading.choices[0].label}”.")
            for each in read
            if each.reading.choices
        ]
        return _together([*removals, self._adding(new), *doubts])

    def _adding(self, drafts: Sequence[Value]) -> Offer:
        zone = self._clock.zone
        lines = [f"I will add the value “{each.statement}”. {meaning_of(each.reading, zone)}" for each in drafts]
        return Offer(" ".join(lines), [AddValue(tuple(drafts))])

    def _amend_drafts(self, waiting: list[Value], meant: list[Value], clause: Clause, heard: Heard) -> Offer:
        drafts = [self._amended(each, clause, heard) if each in meant else each for each in waiting]
        if None in drafts:
            return _not_understood(clause)
        assert heard.last.action_id
        adding = self._adding(list(filter(None, drafts)))
        return replace(adding, inputs=self._actor.sources_of(heard.last.action_id), in_place_of=heard.last.action_id)

    def _amended(self, value: Value, clause: Clause, heard: Heard) -> Value | None:
        reading, statement, now = value.reading, value.statement.rstrip(" .!"), self._clock.local()
        if clause.act == "except":
            spared = heard.words(clause, "what")
            if not spared or len(reading.exceptions) >= MAX_EXCEPTIONS:
                return None
            reading = replace(reading, exceptions=(*reading.exceptions, spared))
            statement += f", except {spared}"
        else:
            words = heard.words(clause, "when")
            when = next(iter(meanings_of(words, now)), None)
            if when is None:
                return None
            if when.until is None:  # "Only on weekends" is a wish of its own to read.
                [draft, *_] = self._values.drafts(f"{_without_times(statement, self._clock)} {words}")
                return replace(value, statement=draft.statement, reading=draft.reading) if draft.acts else None
            reading = replace(reading, until=when.until)
            lead_in = "" if limits_in(words, now) and not words[0].isdigit() and words.split()[0] != "a" else "for "
            statement = f"{_without_times(statement, self._clock, ends_only=True)} {lead_in}{words}"
        return replace(value, statement=statement[:MAX_STATEMENT_LENGTH], reading=reading)

    def _waiting(self, heard: Heard) -> list[Value]:
        action_id = heard.last.action_id
        changes = self._actor.changes_of(action_id) if action_id else ()
        return [draft for each in changes if isinstance(each, AddValue) for draft in each.drafts]

    def _called(self, topic: str, among: Sequence[Value]) -> list[Value]:
        """By the words that they share, or else by meaning, which reaches across languages."""
        asked = stems(topic) or set(key_words(topic))
        if not (asked and among):
            return []
        shared = [len(asked & (stems(each.statement) | set(key_words(each.statement)))) for each in among]
        if max(shared):
            return [each for each, count in zip(among, shared, strict=True) if count == max(shared)]
        vectors = self._embedder.embed([topic, *(each.reading.subject or each.statement for each in among)])
        cosines = vectors[1:] @ vectors[0]
        return [among[int(cosines.argmax())]] if cosines.max() >= _ABOUT_THE_SAME else []


def _settled(draft: Value) -> list[Value]:
    """A card waits for a yes anyway, so a doubt that leaves the direction clear is settled by its likeliest answer."""
    choices = draft.reading.choices
    if len({tuple(each.action for each in choice.readings[:1]) for choice in choices}) != 1:
        return [draft]
    return [one for each in choices[0].readings for one in _settled(replace(draft, reading=each))]


def _are_opposed(held: Value, draft: Value) -> bool:
    one, other = held.reading, draft.reading
    is_the_same = one.subject and stems(one.subject) == stems(other.subject) and one.people == other.people
    return bool(held.acts and is_the_same and one.action != other.action and not (other.hours or other.weekdays))


def _without_times(statement: str, clock: Clock, *, ends_only: bool = False) -> str:
    for limit in reversed(limits_in(statement, clock.local())):
        if not (limit.maybe_a_name or (ends_only and any(each.hours or each.weekdays for each in limit.choices))):
            statement = statement[: limit.start] + statement[limit.end :]
    return " ".join(statement.split())


def _not_understood(clause: Clause) -> Offer:
    example = "“except the World Cup”" if clause.act == "except" else "“make it two weeks” or “until Friday”"
    return Offer(f"I could not tell what to change, so I have changed nothing. Say, for instance, {example}.")


def _together(offers: Sequence[Offer]) -> Offer:
    return Offer(
        " ".join(dict.fromkeys(each.text for each in offers)),
        [change for each in offers for change in each.changes],
        [source for each in offers for source in each.inputs],
    )
