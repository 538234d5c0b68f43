"""The one way in for posts. What the user has muted, blocked or filtered out is hidden here, ahead of every view."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from connectors.mastodon.signin import Account
from connectors.post import Entry, Post
from guardian.store import Store
from guardian.store.checks import Checks
from guardian.store.hidden import Held, Hidden
from policies.mutes import Mutes


class Intake:
    def __init__(self, store: Store, account: Account) -> None:
        self._store, self._account, self.held = store, account, Hidden(store.db, account)

    def save(self, entries: Sequence[Entry], now: datetime, *, at_home: bool) -> tuple[int, int]:
        """How many posts were new, and how many known ones now read differently."""
        ids = [each.post.status_id for each in entries]
        with self._store.db.transaction():
            mutes = self.held.mutes()
            homely = set(ids) if at_home else {each.post.status_id for each in self.held.among(ids) if each.at_home}
            screened = [
                replace(each, post=mutes.screened(each.post, at_home=each.post.status_id in homely)) for each in entries
            ]
            added, edited = self._store.posts.save(screened, self._account, now, at_home=at_home)
            held = [*self.held.among(ids), *self.held.quoting(ids)]
            changed = [after for each in held if (after := _under(mutes, each, each.post)) != each]
            self._change(changed)
            if added or edited or changed:
                self._store.judge_again()
        return added, edited

    def follow(self, mutes: Mutes) -> None:
        """Hides the stored posts that these hide, and brings back the others."""
        before = self.held.mutes()
        if mutes == before:
            return
        changed, without_quote = [], []
        for held in self.held.all():
            if (after := _under(mutes, held, mutes.without_marks_of(held.post, before))) != held:
                changed.append(after)
            if held.post.quote_withheld:
                without_quote.append(held.post.status_id)
        with self._store.db.transaction():
            self.held.save_mutes(mutes)
            self._change(changed)
            if changed:
                self._store.judge_again()
            # A hidden quote is not kept, so one that may be shown again has to be fetched.
            Checks(self._store.db, self._account.server).mark(without_quote, at=None)

    def _change(self, posts: Sequence[Held]) -> None:
        for held in posts:
            self._store.posts.rewrite(held.id, held.post, held.boosted_by)
            self.held.save(held)


def _under(mutes: Mutes, held: Held, post: Post) -> Held:
    boosters = list(dict.fromkeys([*held.boosted_by, *held.hidden_boosters]))
    shown = tuple(each for each in boosters if not mutes.shuts_out(each))
    only_by_the_muted = bool(boosters) and not (shown or held.by_itself)
    return replace(
        held,
        post=mutes.screened(post, at_home=held.at_home),
        hidden=only_by_the_muted or mutes.hides(post, at_home=held.at_home),
        boosted_by=shown,
        hidden_boosters=tuple(sorted(set(boosters) - set(shown))),
    )
