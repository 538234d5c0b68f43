"""Answers about the feed, from the record. The model sees no post, and no poster's text enters Guardian's voice."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from guardian.clock import Clock
from guardian.companion.actions import Actor
from guardian.companion.chat.answer import Answer, Heard, with_posts
from guardian.companion.chat.catching_up import CatchingUp
from guardian.companion.chat.feed_questions import FeedQuestion, FeedQuestions
from guardian.companion.chat.finding import Finder, folded_last
from guardian.companion.chat.reasons import explained
from guardian.feed.reader import FeedReader
from guardian.feed.saved import Saved
from guardian.feed.unanswered import Unanswered
from guardian.feed.values import StatedValues
from guardian.models.prompting import clipped
from guardian.store.lineage import link
from policies.meaning import Clause
from policies.ranking import FeedPost
from policies.wording import DONE, meaning_of
from policies.words import counted, listed

_POSTS_SHOWN, _AUTHORS_SHOWN = 5, 3
_WHICH = "Which post do you mean? Name its author or a word in it."


@dataclass(frozen=True)
class FeedAnswers:
    questions: FeedQuestions
    finder: Finder
    catching_up: CatchingUp
    feed: FeedReader
    unanswered: Unanswered
    saved: Saved
    values: StatedValues
    actor: Actor
    clock: Clock

    def answer(self, clause: Clause, heard: Heard) -> Answer | None:
        match asked := self.questions.asked_by(clause, heard):
            case FeedQuestion("find" | "missed") if asked.named:
                return self._find(asked)
            case FeedQuestion("find" | "missed"):
                return self.catching_up.answer(asked.when)
            case FeedQuestion("why"):
                return self._why(clause.detail, asked, self.finder.meant(asked, clause, heard))
            case FeedQuestion("save"):
                return self._save(asked, self.finder.meant(asked, clause, heard), heard)
            case FeedQuestion("saved"):
                return self._all_saved()
            case FeedQuestion("loudest"):
                return self._loudest(asked.when)
            case FeedQuestion("unanswered"):
                return self._waiting()
            case FeedQuestion("values"):
                return self._all_values()
        return None

    def _find(self, asked: FeedQuestion) -> Answer:
        found, days = self.finder.named(asked), self.finder.days(asked.when)
        who, topic = (f"“{clipped(each, 80)}”" for each in (asked.who, asked.topic))
        by, on = f" by {who}" * bool(asked.who), f" for {topic}" * bool(asked.topic)
        if not found.posts:
            return Answer(f"I found no post{by}{on}, shown or folded.")
        ids = {each.id for each in self.finder.of_days(days)} if days else set()
        then = [each for each in found.posts if each.id in ids]
        posts = folded_last(then or found.posts)
        some = counted(len(posts), "post")
        text = {
            "by": f"I found {some}{by}{on}",
            "boosted": f"I found nothing written{by}, but they boosted {some}{on}",
            "mentions": f"I found nothing written{by}, but {some}{on} with that name",
        }[found.tie]
        if days:
            text += f" that came in {days.name}" if then else f", though none came in {days.name}"
        folded = sum(each.verdict.action == "fold" for each in posts)
        text += "." + f" I folded {folded if posts[1:] else 'it'}." * bool(folded)
        return _with_the_first(text, posts)

    def _why(self, detail: str, asked: FeedQuestion, meant: Sequence[FeedPost]) -> Answer:
        """Of the post that is named, else the one just shown, else the latest that was dealt with so."""
        action = "show" if detail == "shown" else detail
        # The tagger does not tell "why did you raise it?" from "why didn't you?".
        is_plain = asked.named or action == "show" or (action == "raise" and meant)
        if not is_plain and all(each.verdict.action != action for each in meant):
            latest = self.feed.page("folded" if action == "fold" else "kept", 1).items
            meant = [each for each in latest if each.verdict.action == action]
        post = min(meant, key=lambda each: each.verdict.action != action, default=None)
        if post is None:
            if asked.named or action == "show":
                return Answer("I found no such post." if asked.named else _WHICH)
            return Answer(f"I have not {DONE[action].lower()} any post.")
        wanted = "raise" if action == "raise" else "fold"
        why = explained(post.verdict, self.feed.case(post.id), self.values.all(), wanted, self.clock.local())
        return with_posts(why.text, [post], why.inputs)

    def _save(self, asked: FeedQuestion, meant: Sequence[FeedPost], heard: Heard) -> Answer:
        """It waits for no yes: nothing is lost by it, and it can be undone."""
        posts = meant[:1] if asked.named else meant
        if not posts:
            return Answer("I found no such post, so I have saved nothing." if asked.named else _WHICH)
        new = [each.id for each in posts if not each.saved]
        if not new:
            return with_posts(f"{'Those are' if posts[1:] else 'That is'} saved already.", posts)
        line = f"Saved for later: {counted(len(new), 'post')}."
        done = self.actor.save_posts(new, line, [link("memory", heard.said.id)])
        answer = with_posts(line, [each for each in posts if each.id in new])
        return replace(answer, attached=replace(answer.attached, noted_id=done.id))

    def _all_saved(self) -> Answer:
        if posts := self.saved.all():
            return _with_the_first(f"You have saved {counted(len(posts), 'post')} for later.", posts)
        return Answer("You have saved no post. Say “save that” when I show you one.")

    def _waiting(self) -> Answer:
        posts, note = self.unanswered.waiting(), self.unanswered.note()
        direct = sum(each.protection == "direct" for each in posts)
        kinds = [counted(n, kind) for n, kind in ((direct, "direct message"), (len(posts) - direct, "mention")) if n]
        text = f"Waiting for your answer: {listed(kinds)}." if posts else "I see nothing that waits for your answer."
        return _with_the_first(f"{text} {note}".strip(), posts)

    def _loudest(self, when: str) -> Answer:
        """A name is a poster's own words, so a post of each stands for them."""
        periods = filter(None, map(self.finder.days, (when, "today", "in the last 7 days")))
        days = next(periods)
        posts = self.finder.of_days(days)
        if not (posts or when):
            posts = self.finder.of_days(days := next(periods))
        if not posts:
            return Answer(f"No posts came in {days.name}.")
        by_author = Counter(each.handle for each in posts if each.protection != "own")
        most = [(handle, count) for handle, count in by_author.most_common(_AUTHORS_SHOWN) if count > 1]
        came = f"{counted(len(posts), 'post')} came in {days.name}"
        if not most:
            return Answer(f"Nobody stands out: {came}, and nobody wrote more than one.")
        who = "The authors of these" if most[1:] else "The author of this one"
        text = f"{came}. {who} wrote the most: {listed([str(count) for _, count in most])} of them."
        return with_posts(text, [next(each for each in posts if each.handle == handle) for handle, _ in most])

    def _all_values(self) -> Answer:
        held, now, zone = self.values.all(), self.clock.now(), self.clock.zone
        lines = [
            f"“{each.statement}”: {meaning_of(each.reading, zone)}" + " It is paused." * bool(each.snoozed_until(now))
            for each in held
        ]
        text = "\n".join([f"You have {counted(len(held), 'value')}:", *lines]) if held else "You have no values yet."
        return Answer(text, inputs=[link("value", each.id) for each in held])


def _with_the_first(text: str, posts: Sequence[FeedPost]) -> Answer:
    return with_posts(text + f" Here are the first {_POSTS_SHOWN}." * bool(posts[_POSTS_SHOWN:]), posts[:_POSTS_SHOWN])
