"""Whether a clause asks about the feed. Where the tagger is unsure, what the record holds decides."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Literal

from guardian.companion.chat.answer import Heard
from guardian.companion.chat.recall import Recall
from guardian.feed.search import FeedSearch
from guardian.models.types import Embedder, Floats
from policies.meaning import LIKELY, POSSIBLE, SURE, Act, Clause
from policies.words import stems

_OF_THE_FEED: tuple[Act, ...] = ("missed", "find", "why", "unanswered", "loudest", "save", "values")
_QUESTIONS: tuple[Act, ...] = ("ask", "recall", "errand", "agenda", "profile", "missed", "find")
# The tagger has no act for asking what was saved, so a question is compared with these, and with their neighbours.
_FOR_THE_SAVED = (
    "what did I save?",
    "what have I got saved?",
    "which posts have I saved?",
    "did I save any posts?",
    "show me my saved posts",
    "what have I saved for later?",
    "is there anything saved for later?",
    "what have I bookmarked?",
    "show my bookmarks",
    "what is on my list to read later?",
    "what did I keep to read later?",
)
_FOR_SOMETHING_ELSE = (
    "how much money did I save?",
    "how much have I got saved?",
    "what am I saving up for?",
    "what have you saved about me?",
    "what did I say?",
    "what did I do?",
    "what did I miss?",
    "what did you hide?",
    "what did I buy?",
    "what did I lose?",
    "what book am I reading?",
    "what have I got on later?",
    "show me the latest posts",
    "show me my posts",
)
_THE_SAME_QUESTION = 0.7


@dataclass(frozen=True)
class FeedQuestion:
    act: Act | Literal["saved"]
    who: str = ""
    topic: str = ""
    when: str = ""

    @property
    def named(self) -> str:
        return " ".join(filter(None, (self.who, self.topic)))


class FeedQuestions:
    def __init__(self, search: FeedSearch, recall: Recall, embedder: Embedder) -> None:
        self._search, self._recall, self._embedder = search, recall, embedder

    def asked_by(self, clause: Clause, heard: Heard) -> FeedQuestion | None:
        who = re.sub(r"['’]s?$", "", heard.words(clause, "who"))
        asked = FeedQuestion(clause.act, who, heard.words(clause, "topic"), heard.words(clause, "when"))
        if clause.act in _QUESTIONS and not asked.named and self._is_for_the_saved(heard.words(clause)):
            return FeedQuestion("saved")
        if clause.act in _OF_THE_FEED and clause.chance(clause.act) >= LIKELY:
            may_be_general = clause.act == "find" and clause.chance("ask", "recall", "advise") >= 2 * POSSIBLE
            return asked if not may_be_general or self._has_posts(asked) else None
        guess = self._guess(clause, asked, heard.words(clause)) if clause.act in _QUESTIONS else None
        if guess and clause.chance("recall", "agenda") >= POSSIBLE:  # It may be about the user's own life.
            found = self._recall.for_a_question(heard, clause, 1)
            return None if found.likely_answers or (clause.act == "recall" and found.closest) else guess
        return guess

    def _guess(self, clause: Clause, asked: FeedQuestion, words: str) -> FeedQuestion | None:
        is_unsure, for_posts = clause.chance(clause.act) < SURE, clause.chance("find", "missed")
        if is_unsure and clause.act not in ("agenda", "errand"):
            for act in ("loudest", "unanswered"):
                if clause.chance(act) >= 2 * POSSIBLE:
                    return replace(asked, act=act)
        if not (for_posts or (is_unsure and clause.act in ("ask", "recall"))) or (asked.when and not for_posts):
            return None
        if clause.act == "profile" or (clause.act == "missed" and not asked.named):
            return replace(asked, act="missed") if is_unsure and for_posts >= POSSIBLE else None
        if clause.act == "agenda" and not is_unsure:
            return None
        topic = asked.topic or ("" if asked.who else _subject_of(words.replace(asked.when, "")))
        search = replace(asked, act="find", topic=topic)
        # News can only come from the feed, so there "no post" is the true answer.
        is_for_news = is_unsure and clause.act in ("errand", "find") and for_posts >= POSSIBLE
        return search if search.named and (is_for_news or self._has_posts(search)) else None

    def _has_posts(self, asked: FeedQuestion) -> bool:
        """A word in passing is not enough."""
        if asked.who:
            return bool(self._search.written_by(self._search.people(asked.who)))
        return bool(self._search.about(asked.topic))

    def _is_for_the_saved(self, question: str) -> bool:
        likeness = self._known_questions @ self._embedder.embed([question])[0]
        return bool(likeness.argmax() < len(_FOR_THE_SAVED) and likeness.max() >= _THE_SAME_QUESTION)

    @cached_property
    def _known_questions(self) -> Floats:
        return self._embedder.embed([*_FOR_THE_SAVED, *_FOR_SOMETHING_ELSE])


def _subject_of(question: str) -> str:
    """Its last run of telling words, for when the tagger marked no topic."""
    runs = groupby(re.findall(r"\w+", question), key=lambda word: bool(stems(word)))
    return next(reversed([" ".join(run) for is_telling, run in runs if is_telling]), "")
