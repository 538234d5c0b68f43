"""All that code does about a message, from its clauses. Only the user's own words get here."""

from dataclasses import dataclass, replace

from guardian.companion.chat.answer import Answer, Heard, as_one
from guardian.companion.chat.feed_answers import FeedAnswers
from guardian.companion.chat.keeping import Keeping
from guardian.companion.chat.life_answers import LifeAnswers
from guardian.companion.chat.requests import Requests
from guardian.companion.chat.settling import Settling
from policies.identity import asks_if_human, honest_answer
from policies.meaning import LIKELY, SURE, Act, Clause, may_ask_who_it_is
from policies.words import sentences_of

_FIXED: dict[Act, str] = {
    "abilities": (
        "I can talk, answer and draft; remember what you tell me; keep your appointments and remind you of them; "
        "and look after your Mastodon feed by your own words, such as “mute football for a week”. "
        "I can't reach the internet, or send, book or post anything."
    ),
    "errand": (
        "I can't do that: I can't reach the internet or act outside this computer. "
        "I can remind you to do it, or help you draft what to say."
    ),
    "toot": "I can't: I never post, like, boost or follow. That is yours alone to do, in the feed or your own app.",
}


@dataclass(frozen=True)
class Lookups:
    feed: FeedAnswers
    life: LifeAnswers

    def answer(self, clause: Clause, heard: Heard) -> Answer | None:
        """A wrong route should be cheap, so fixed words are for what is sure."""
        if may_ask_who_it_is(clause):
            return Answer(honest_answer(heard.words(clause)))
        if of_the_feed := self.feed.answer(clause, heard):
            return of_the_feed
        if clause.chance(clause.act) < LIKELY and clause.act != "recall":
            return None
        if clause.act in _FIXED:
            return Answer(_FIXED[clause.act]) if clause.chance("errand", "toot", "save", "abilities") >= SURE else None
        return self.life.answer(clause, heard)


class Acting:
    def __init__(self, keeping: Keeping, settling: Settling, requests: Requests, lookups: Lookups) -> None:
        self._keeping, self._settling, self._requests, self._lookups = keeping, settling, requests, lookups

    def on(self, heard: Heard) -> tuple[Answer, Heard]:
        """With what is left of the message for the model to reply to."""
        answers, requests = list[Answer](), self._requests.among(heard)
        # Before anything is kept, or "undo" would take back this same message.
        settled = self._settling.settle(heard)
        settling = settled[1] if settled else []
        requests, taken = [each for each in requests if each not in settling], [*requests, *settling]
        kept, dealt_with = self._keeping.keep(heard, taken)
        left = heard.without(*taken, *dealt_with)
        wishes = [] if kept.text else self._requests.among_endings(left)
        requests, left = [*requests, *(Clause("wish", each.start, each.end) for each in wishes)], left.without(*wishes)
        for clause in left.clauses:
            # In "find Ola's post and save it", it is the one just found.
            shown = as_one(answers).attached.post_ids or heard.last.post_ids
            if found := self._lookups.answer(clause, replace(heard, last=replace(heard.last, post_ids=shown))):
                answers.append(found)
                left = left.without(clause)
        if not any(map(may_ask_who_it_is, heard.clauses)) and _asks_plainly_if_human(heard):
            answers.append(Answer(honest_answer(heard.said.text)))
            left = replace(left, clauses=())
        offered = [self._requests.answer(replace(heard, clauses=requests))] if requests else []
        return as_one([*([settled[0]] if settled else []), *answers, kept, *offered]), left


def _asks_plainly_if_human(heard: Heard) -> bool:
    """The floor, for whatever the tagger misses. It does not hold of what is quoted or to be drafted."""
    return not heard.all_of("hearsay", "write") and any(map(asks_if_human, sentences_of(heard.said.text)))
