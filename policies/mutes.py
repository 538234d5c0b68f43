"""The user's own mutes, blocks and filters. They come before any value, protection or correction."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from connectors.post import Filtered, Post


@dataclass(frozen=True)
class HidingFilter:
    title: str
    at_home: bool
    """False for one that is only for public timelines, as a hashtag's is."""
    words: tuple[str, ...] = ()
    parts_of_words: tuple[str, ...] = ()
    status_ids: tuple[str, ...] = ()

    def matches(self, post: Post) -> bool:
        """As Mastodon would, which leaves a link's card unread."""
        texts = [post.warning, post.body, *post.poll, *(each.description for each in post.media)]
        return post.status_id in self.status_ids or bool(self._pattern and self._pattern.search("\n".join(texts)))

    @cached_property
    def _pattern(self) -> re.Pattern[str] | None:
        whole = [rf"(?:\b|(?=\W)){re.escape(word)}(?:\b|(?<=\W))" for word in self.words]
        either = "|".join([*whole, *map(re.escape, self.parts_of_words)])
        return re.compile(either, re.IGNORECASE) if either else None


@dataclass(frozen=True)
class Mutes:
    me: str
    """The user's account id."""
    muted: frozenset[tuple[str, str]] = frozenset()
    """Each account's id and acct."""
    blocked: frozenset[tuple[str, str]] = frozenset()
    domains: frozenset[str] = frozenset()
    filters: frozenset[HidingFilter] = frozenset()

    def shuts_out(self, acct: str) -> bool:
        return acct.lower() in self._accts or acct.lower().partition("@")[2] in self.domains

    def hides(self, post: Post, *, at_home: bool) -> bool:
        """As on Mastodon, a post that talks to such a person goes too, unless it also talks to the user."""
        if post.author_id == self.me:
            return False
        addressed = {*post.mention_ids, post.reply_to_author_id}
        return (
            self.shuts_out(post.author)
            or (self.me not in addressed and not self._ids.isdisjoint(addressed))
            or any(each.action == "hide" for each in _applying(post, at_home))
            or any(each.matches(post) for each in self.filters if each.at_home or not at_home)
        )

    def screened(self, post: Post, *, at_home: bool) -> Post:
        """Without a quote that is hidden, and under the filters that warn of it or of its quote."""
        quote = post.quote and _covered(post.quote, _applying(post.quote, at_home))
        if quote and self.hides(quote, at_home=at_home):
            post, quote = replace(post, quote_withheld=True), None
        post = replace(post, quote=quote)
        of_quote = [each for each in _applying(quote, at_home) if each.action == "warn"] if quote else []
        return _covered(post, _applying(post, at_home) + of_quote)

    def without_marks_of(self, post: Post, earlier: "Mutes") -> Post:
        """The server marked the post for filters that have changed or gone since."""
        outdated = {each.title for each in earlier.filters - self.filters}
        kept = tuple(each for each in post.filtered if each.action != "hide" or each.title not in outdated)
        return replace(post, filtered=kept)

    @cached_property
    def _ids(self) -> frozenset[str]:
        return frozenset(account_id for account_id, _ in self.muted | self.blocked)

    @cached_property
    def _accts(self) -> frozenset[str]:
        return frozenset(acct.lower() for _, acct in self.muted | self.blocked)


def _applying(post: Post, at_home: bool) -> list[Filtered]:
    """Guardian's feed is a home timeline, so a filter for Home applies to a hashtag's posts too."""
    return [each for each in post.filtered if each.at_home or not at_home]


def _covered(post: Post, filters: list[Filtered]) -> Post:
    """A filter that blurs covers the pictures and leaves the post in place."""
    warning = [each.title for each in filters if each.action == "warn"]
    return replace(
        post,
        server_filters=tuple(dict.fromkeys([*post.server_filters, *warning])),
        sensitive=post.sensitive or any(each.action == "blur" for each in filters),
    )
