"""A conversation as a page or a program gets it."""

from dataclasses import dataclass
from datetime import timedelta

from guardian.clock import Clock
from guardian.companion.actions import Action, Actor
from guardian.companion.commitments.book import Commitments
from guardian.feed.reader import FeedReader
from guardian.store import Store
from guardian.store.proposals import Proposal
from guardian.store.turns import Attachments
from policies.memories import Memory
from policies.ranking import FeedPost

_OPENERS = 4


@dataclass(frozen=True)
class Extras:
    """What comes with a reply, as it stands now."""

    action: Action | None
    noted: Action | None
    proposal: Proposal | None
    posts: list[FeedPost]


@dataclass(frozen=True)
class ShownTurn:
    turn: Memory
    used: list[Memory]
    extras: Extras


class Transcript:
    def __init__(self, store: Store, feed: FeedReader, actor: Actor, book: Commitments, clock: Clock) -> None:
        self._store, self._feed, self._actor, self._book, self._clock = store, feed, actor, book, clock

    def latest(self, limit: int) -> list[ShownTurn]:
        """Oldest first."""
        memories, turns = self._store.memories, self._store.turns
        return [
            ShownTurn(each, memories.by_ids(each.cites), self.extras(turns.attachments(each.id)))
            for each in memories.latest_of(("chat", "reply"), limit)
        ]

    def extras(self, attached: Attachments) -> Extras:
        waiting = self._store.proposals.waiting() if attached.proposal_id else []
        return Extras(
            action=self._actor.get(attached.action_id) if attached.action_id else None,
            noted=self._actor.get(attached.noted_id) if attached.noted_id else None,
            proposal=next((each for each in waiting if each.id == attached.proposal_id), None),
            posts=[self._feed.post(each) for each in attached.post_ids if self._store.posts.get(each)],
        )

    def openers(self) -> list[str]:
        """Things to say that have a good answer now."""
        store, today = self._store, self._clock.today()
        has_posts = bool(store.posts.last_id())
        offered = {
            "What did I miss today?": has_posts,
            "What's my plan for today?": store.days.get("plan", today) is not None,
            "What have I got on tomorrow?": self._book.on(today + timedelta(days=1)),
            "What have you noticed about me?": store.memories.latest_of(["reflection"], 1),
            "What do you know about me?": True,
            "Mute football for a week": has_posts,
            "Move reading to the evening": True,
        }
        return [text for text, is_apt in offered.items() if is_apt][:_OPENERS]
