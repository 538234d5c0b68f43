"""Getting to know the user, and what Guardian believes about them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from guardian.clock import Clock
from guardian.feed.values import StatedValues
from guardian.limits import checked_text
from guardian.memory.stream import MemoryStream
from guardian.store import Store
from guardian.understanding.wishes.tags import Leaning
from policies.memories import Memory
from policies.values import Value, Wish
from policies.wording import meaning_of
from policies.words import sentences_of

Topic = Literal["about", "more", "less", "wish"]
MAX_ANSWER_LENGTH = 500
_MEMORIES_READ = 500
_FACT_IMPORTANCE = 4
_QUESTIONS: dict[Topic, tuple[str, str]] = {
    "about": ("Tell me a little about yourself. What fills your days?", "I teach, and I have an allotment"),
    "more": ("What would you like more of, in your feed?", "birds, local history, my friends' art"),
    "less": ("And what would you like less of?", "politics, outrage"),
    "wish": ("What do you wish you wanted, even if you seldom choose it?", "to read poetry, to go to bed earlier"),
}
_NO_ANSWER = re.compile(
    r"(?:no(?:thing|ne|pe)?(?: really| much)?|not sure|no idea|i don't know|idk|skip|n/a|\W*)", re.I
)
_A_SENTENCE = re.compile(r"(?:i|i'm|i'd|i've|please|show|hide|mute|never|always|don't)\b", re.IGNORECASE)
_LEANINGS: dict[Topic, Leaning] = {"more": "raise", "less": "fold"}


@dataclass(frozen=True)
class OpeningQuestion:
    id: Topic
    text: str
    example: str


@dataclass(frozen=True)
class Onboarding:
    done: bool
    questions: list[OpeningQuestion]


@dataclass(frozen=True)
class DraftValue:
    statement: str
    meaning: str


@dataclass(frozen=True)
class Introduction:
    """The user's own words, rearranged. No model writes it, and none of it is stored until they confirm."""

    values: list[DraftValue]
    biography: str


@dataclass(frozen=True)
class Beliefs:
    biography: Memory | None
    facts: list[Memory]
    """What weighs most of the recent things that the user said and that still stand."""
    reflections: list[Memory]


class Acquaintance:
    def __init__(self, store: Store, values: StatedValues, memory: MemoryStream, clock: Clock) -> None:
        self._store, self._values, self._memory, self._clock = store, values, memory, clock

    def onboarding(self) -> Onboarding:
        questions = [OpeningQuestion(topic, *asked) for topic, asked in _QUESTIONS.items()]
        return Onboarding(self._store.db.moment("onboarded_at") is not None, questions)

    def draft(self, answers: Mapping[Topic, str]) -> Introduction:
        given = {
            topic: checked_text(answer, what="answer", limit=MAX_ANSWER_LENGTH, example=_QUESTIONS[topic][1])
            for topic in _QUESTIONS
            if not _NO_ANSWER.fullmatch((answer := answers.get(topic, "").replace("’", "'")).strip(" \n."))
        }
        statements = {topic: self._statements(topic, answer) for topic, answer in given.items()}
        wishes = dict.fromkeys(each for topic in given if topic != "about" for each in statements[topic])
        of_the_feed = [each.rstrip(".!") for topic in _LEANINGS for each in statements.get(topic, ())]
        told = [
            *statements.get("about", ()),
            *([f"What I want of my feed: {'; '.join(of_the_feed)}"] if of_the_feed else []),
            *statements.get("wish", ()),
        ]
        return Introduction(
            [DraftValue(each, self._meaning(each)) for each in wishes],
            " ".join(each if each.endswith((".", "!", "?")) else each + "." for each in told),
        )

    def confirm(self, statements: Sequence[str], biography: str) -> list[Value]:
        """All of it or none."""
        drafts = [draft for each in statements if each.strip() for draft in self._values.drafts(each)]
        with self._store.db.transaction():
            values = self._values.save_all(drafts)
            if biography.strip():
                self._memory.biography.write(biography)
            self._store.db.set_moment("onboarded_at", self._clock.now())
        return values

    def beliefs(self, most: int = 30) -> Beliefs:
        said = self._store.memories.latest_of(("chat", "note"), _MEMORIES_READ)[::-1]
        facts = [each for each in said if each.stands and not each.cites]
        weightiest = sorted(
            (each for each in facts if each.importance >= _FACT_IMPORTANCE), key=lambda e: -e.importance
        )
        return Beliefs(
            self._memory.biography.get(), weightiest[:most], self._store.memories.latest_of(["reflection"], most)[::-1]
        )

    def _statements(self, topic: Topic, answer: str) -> list[str]:
        """Each says by itself what it meant under its question."""
        if topic in _LEANINGS:
            wishes = self._values.read(answer, _LEANINGS[topic])
            return list(dict.fromkeys(self._standing_alone(wish, topic) for wish in wishes))
        return [
            _capitalised(each) if topic == "about" or _A_SENTENCE.match(each) else f"I wish I wanted {_uncapped(each)}"
            for each in sentences_of(answer)
        ]

    def _standing_alone(self, wish: Wish, topic: Topic) -> str:
        """Words that took their direction from the question get it said."""
        otherwise = self._values.read(wish.words, _LEANINGS["less" if topic == "more" else "more"])
        stands = _direction(wish) in map(_direction, otherwise)
        return _capitalised(wish.words) if stands else f"{topic.title()} {wish.words}"

    def _meaning(self, statement: str) -> str:
        readings = [each.reading for each in self._values.drafts(statement)]
        return " ".join(each.question or meaning_of(each, self._clock.zone) for each in readings)


def _direction(wish: Wish) -> list[str]:
    return [wish.reading.action, *(each.action for choice in wish.reading.choices for each in choice.readings)]


def _capitalised(words: str) -> str:
    return words[0].upper() + words[1:]


def _uncapped(words: str) -> str:
    return "t" + words[1:] if words.startswith("To ") else words
