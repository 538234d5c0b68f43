"""Answers about the feed, from the record. The model sees no post, and no poster's text enters Guardian's voice."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date

from guardian.clock import Clock
from guardian.companion.chat.answer import Answer, Heard
from guardian.companion.digest.tally import tally
from guardian.feed.reader import FeedReader
from guardian.feed.values import StatedValues
from guardian.models.prompting import clipped
from guardian.store.lineage import link
from guardian.store.turns import Attachments
from guardian.understanding.time import period_in
from policies.meaning import Clause
from policies.ranking import FeedPost
from policies.wording import DONE, STAGES, meaning_of
from policies.words import counted, listed, stems

_POSTS_SHOWN = 5
_FOUND_LOOKED_AT = 50
_NO_MENTIONS = "I can't yet tell which posts wait for your answer. Your Mastodon app's notifications have them."


class FeedAnswers:
    def __init__(self, feed: FeedReader, values: StatedValues, clock: Clock) -> None:
        self._feed, self._values, self._clock = feed, values, clock

    def answer(self, clause: Clause, heard: Heard) -> Answer | None:
        named = " ".join(filter(None, (heard.words(clause, role) for role in ("who", "topic"))))
        match clause.act:
            case "find" if named:
                return self._find(named)
            case "find" | "missed":
                return self._missed(self._day(heard.words(clause, "when")))
            case "why":
                return self._why(clause.detail, named, heard.last.post_ids)
            case "loudest":
                return self._loudest()
            case "values":
                return self._all_values()
            case "unanswered":
                return Answer(_NO_MENTIONS)
        return None

    def _find(self, topic: str) -> Answer:
        posts = self._search(topic)[:_POSTS_SHOWN]
        found = f"I found {counted(len(posts), 'post')}" if posts else "I found no post, shown or folded,"
        return _with_posts(f"{found} for “{clipped(topic, 80)}”.", posts)

    def _day(self, when: str) -> date:
        today = self._clock.today()
        period = period_in(f"last {when}", today) if when else None
        return period.first if period and period.first == period.last else today

    def _missed(self, asked: date) -> Answer:
        day, ago = tally(self._feed.of_day(asked)), (self._clock.today() - asked).days
        when = {0: "today", 1: "yesterday"}.get(ago, f"on {asked:%A} {asked.day} {asked:%B}")
        if not day.counts.posts:
            return Answer(f"Nothing: no posts came in {when}.")
        raised = [f"{each.raised} for “{each.statement}”" for each in day.by_value if each.raised]
        folded = [f"{each.folded} for “{each.statement}”" for each in day.by_value if each.folded]
        sentences = [
            f"{counted(day.counts.posts, 'post')} came in {when}.",
            f"I raised {listed(raised)}." if raised else "None stood out for your values.",
            f"I folded {listed(folded)}." if folded else "",
            f"{day.counts.unjudged} are not judged yet." if day.counts.unjudged else "",
        ]
        values = [link("value", each.value_id) for each in day.by_value if each.value_id]
        return _with_posts(" ".join(filter(None, sentences)), day.posts[:_POSTS_SHOWN], values)

    def _why(self, asked: str, named: str, last_shown: Sequence[str]) -> Answer:
        """Of the post that is named, else the one just shown, else the latest that was dealt with so."""
        action = "show" if asked == "shown" else asked
        candidates = self._search(named) if named else self._feed.posts(last_shown)
        if not named and action not in ("show", *(each.verdict.action for each in candidates)):
            latest = self._feed.page("folded" if action == "fold" else "kept", 1).items
            candidates = [each for each in latest if each.verdict.action == action]
        post = min(candidates, key=lambda each: each.verdict.action != action, default=None)
        if post is None:
            if named or action == "show":
                return Answer("I found no such post." if named else "Which post do you mean? Name a word in it.")
            return Answer(f"I have not {DONE[action].lower()} any post.")
        values = [link("value", each.value_id) for each in post.verdict.reasons if each.value_id]
        return _with_posts(_reason_for(post), [post], values)

    def _loudest(self) -> Answer:
        posts = self._feed.of_day(self._clock.today())
        if not posts:
            return Answer("No posts came in today.")
        [(author, count)] = Counter(each.post.author for each in posts).most_common(1)
        text = f"The author of this post wrote the most today: {count} of {counted(len(posts), 'post')}."
        return _with_posts(text, [next(each for each in posts if each.post.author == author)])

    def _all_values(self) -> Answer:
        held, now, zone = self._values.all(), self._clock.now(), self._clock.zone
        lines = [
            f"“{each.statement}”: {meaning_of(each.reading, zone)}" + " It is paused." * bool(each.snoozed_until(now))
            for each in held
        ]
        text = "\n".join([f"You have {counted(len(held), 'value')}:", *lines]) if held else "You have no values yet."
        return Answer(text, inputs=[link("value", each.id) for each in held])

    def _search(self, topic: str) -> list[FeedPost]:
        words = [word for word in re.findall(r"\w+", topic) if stems(word)]
        return self._feed.search(" ".join(words) or topic, _FOUND_LOOKED_AT, 0)


def _reason_for(post: FeedPost) -> str:
    action, reasons = post.verdict.action, post.verdict.reasons
    if action not in ("fold", "raise"):
        return "I did not fold this post, as it matched none of your values well enough. Correct it and I will learn."
    done, reason = f"I {DONE[action].lower()} this post", reasons[0]
    if reason.statement is None:
        return f"{done} because of {STAGES[reason.decided_by]}."
    return (
        f"{done} because you said “{reason.statement}”. It was decided by {STAGES[reason.decided_by]}, "
        f"with a match of {reason.score:.0%}. If that was wrong, correct it and I will learn."
    )


def _with_posts(text: str, posts: Sequence[FeedPost], inputs: Sequence[str] = ()) -> Answer:
    return Answer(text, inputs=inputs, attached=Attachments(post_ids=tuple(each.id for each in posts)))
