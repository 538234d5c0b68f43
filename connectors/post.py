"""The one clean type for a post, whichever server software it came from."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal

from connectors.html import links_in

_ADDRESS = re.compile(r"https?://\S*[^\s.,;:!?)]")
_HASHTAG = re.compile(r"(?<![^\s(])[#＃]([^\s!-/:-@\[-^`{-~＃、。…]+)")
MAX_PICTURES = 12
"""So many of a post's pictures are looked at."""

PictureFault = Literal["elsewhere", "unreachable", "refused", "too_large", "too_many_pixels", "broken", "too_many"]


@dataclass(frozen=True)
class Person:
    id: str
    acct: str
    """With no domain for an account on the user's own server."""
    name: str = ""


@dataclass(frozen=True)
class Media:
    kind: str
    description: str
    url: str = ""
    preview_url: str = ""

    @property
    def still(self) -> str:
        """The address of a small picture of it, if there is one."""
        return self.preview_url or (self.url if self.kind == "image" else "")


@dataclass(frozen=True)
class Picture:
    """An attached picture, a video's still or a link card's image, in a post or in the one that it quotes."""

    number: int
    """From 1, in the order of reading."""
    url: str
    place: str
    """Empty for a picture that is simply attached."""
    description: str
    words: str
    """What an AI has read in it."""
    sensitive: bool


@dataclass(frozen=True)
class Card:
    url: str
    title: str
    description: str
    image: str = ""


@dataclass(frozen=True)
class Emoji:
    shortcode: str
    url: str


@dataclass(frozen=True)
class Filtered:
    """The server says that one of the user's own filters matches."""

    title: str
    action: Literal["warn", "hide", "blur"]
    at_home: bool
    """False for one that is only for public timelines."""


@dataclass(frozen=True)
class Post:
    """Every field but `html` is plain text with no control characters. `html` is cleaned."""

    status_id: str
    author: str
    author_id: str
    author_name: str = ""
    url: str = ""
    created_at: datetime | None = None
    visibility: str = "public"
    language: str = ""
    warning: str = ""
    html: str = ""
    body: str = ""
    poll: tuple[str, ...] = ()
    media: tuple[Media, ...] = ()
    card: Card | None = None
    quote: "Post | None" = None
    reply_to: str | None = None
    mention_ids: tuple[str, ...] = ()
    server_filters: tuple[str, ...] = ()
    """Titles of the user's own filters on the server that fold this post."""
    avatar: str = ""
    emojis: tuple[Emoji, ...] = ()
    """Those of the post, its poll and its author's name."""
    sensitive: bool = False
    """Its pictures stay covered until the reader asks."""
    poll_ends: datetime | None = None
    poll_result: tuple[int, ...] = ()
    """Each option's votes, once the poll has closed."""
    reactions: tuple[str, ...] = ()
    """The user's own: favourite, boost, bookmark. Only shown, never judged."""
    by_bot: bool = False
    reply_to_author: str = ""
    """Empty if the reply does not mention them."""
    reply_to_author_id: str = ""
    quote_withheld: bool = False
    """It quotes a post that the user is not to see."""
    tags: tuple[str, ...] = ()
    """The hashtags that the server lists. Some may not be in the body."""
    filtered: tuple[Filtered, ...] = ()
    picture_words: tuple[tuple[str, str], ...] = ()
    """A picture's address, and what an AI read in it. The author may have written no such thing, so `text` lacks it."""

    @property
    def is_quote(self) -> bool:
        return self.quote is not None or self.quote_withheld

    @cached_property
    def text(self) -> str:
        """All that a reader would read."""
        parts = [self.warning, self.body, *self.poll, *(each.description for each in self.media)]
        if self.card:
            parts += [self.card.title, self.card.description]
        if self.quote:
            parts.append(self.quote.text)
        return "\n".join(part for part in parts if part)

    @cached_property
    def pictures(self) -> tuple[Picture, ...]:
        found = [
            (each.still, "" if each.kind == "image" else "a still", each.description, self.sensitive)
            for each in self.media
        ]
        found += [(self.card.image, "on the link card", "", self.sensitive)] if self.card else []
        if self.quote:
            found += [
                (each.url, "in the quoted post", each.description, each.sensitive) for each in self.quote.pictures
            ]
        pictures, words = dict[str, Picture](), dict(self.picture_words)
        for url, place, description, sensitive in found:
            if url and url not in pictures:
                pictures[url] = Picture(len(pictures) + 1, url, place, description, words.get(url, ""), sensitive)
        return tuple(pictures.values())

    @cached_property
    def text_with_pictures(self) -> str:
        """What is judged and searched."""
        return "\n".join([self.text, *(words for _, words in self.picture_words)])

    @cached_property
    def link(self) -> str:
        """The address that the post shares, if any."""
        if self.card and self.card.url:
            return self.card.url
        return self.links[0] if self.links and not self.quote else ""

    @cached_property
    def links(self) -> tuple[str, ...]:
        """Of its body and its card. Mentions, hashtags and the quoted post are not among them."""
        written = links_in(self.html) or _ADDRESS.findall(self.body)
        return tuple(dict.fromkeys([*written, *([self.card.url] if self.card and self.card.url else [])]))

    @cached_property
    def hashtags(self) -> tuple[str, ...]:
        """As the author wrote them, without the sign."""
        return tuple({each.casefold(): each for each in [*self.tags, *_HASHTAG.findall(self.body)]}.values())

    @property
    def covered_by(self) -> str:
        """Its content warning, or that of the post that it quotes. An excerpt of `text` must give way to it."""
        return self.warning or (self.quote.covered_by if self.quote else "")

    @property
    def is_private(self) -> bool:
        """Any visibility that Guardian doesn't know counts as private."""
        return self.visibility not in ("public", "unlisted") or bool(self.quote and self.quote.is_private)


@dataclass(frozen=True)
class Entry:
    """A post's place in a timeline. A boost is an entry of its own."""

    id: str
    post: Post
    at: datetime | None = None
    boosted_by: str | None = None
