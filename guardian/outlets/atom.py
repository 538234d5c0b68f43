"""The digests and the raised posts, for a feed reader. No model is called, and only public posts go out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from html import escape

from markdown_it import MarkdownIt

from connectors.post import Post
from guardian.clock import Clock
from guardian.companion.digest.daily import Digests
from guardian.companion.digest.markdown import digest_markdown
from guardian.feed.verdicts import Verdicts
from guardian.outlets.atom_xml import AtomEntry, atom_document
from guardian.store import Store
from guardian.store.posts import StoredPost
from policies.disclosure import NOTICE
from policies.ranking import FeedPost

DIGEST_NOTICE = f"From Guardian, your AI companion. {NOTICE}"
RAISED_NOTICE = "Chosen by Guardian, an AI. It can be wrong. The post is its author's own."
_DIGESTS = 14
_RAISED_POSTS = 50
_POSTS_LOOKED_AT = 2000
_TITLE_LENGTH = 100


def digest_feed(store: Store, digests: Digests, clock: Clock, site: str) -> bytes:
    def entry(day: date) -> AtomEntry:
        digest = digests.get(day, in_stories=_is_public)
        text = digest_markdown(replace(digest, posts=_public(digest.posts)))
        html = _paragraph(DIGEST_NOTICE) + MarkdownIt("js-default").render(text)
        return AtomEntry(f"{name}/{day}", f"Digest for {day} (AI)", f"{site}/", digest.made_at or clock.now(), html)

    name, days = f"{store.db.state('account')}/digests", store.days.latest("digest", _DIGESTS)
    entries = [entry(day) for day in days if day <= clock.today()]
    return atom_document(name, "Guardian's digests (AI)", f"{site}/", entries, clock.now())


def raised_feed(store: Store, verdicts: Verdicts, clock: Clock, site: str) -> bytes:
    stored = {each.id: each for each in store.posts.newest(_POSTS_LOOKED_AT)}
    raised = [each for each in _public(verdicts.of(list(stored.values()))) if each.verdict.action == "raise"]
    entries = [_raised_entry(each, stored[each.id], site) for each in raised[:_RAISED_POSTS]]
    name = f"{store.db.state('account')}/raised"
    return atom_document(name, "Raised by Guardian (AI)", f"{site}/feed", entries, clock.now())


def _raised_entry(item: FeedPost, stored: StoredPost, site: str) -> AtomEntry:
    post, reason = item.post, item.verdict.reasons[0]
    # The reason's evidence stays out: it can quote another post, which may not be public.
    why = f"Raised by your value “{reason.statement}”." if reason.statement else "Raised by a correction of yours."
    opening = f"Content warning: {post.covered_by}" if post.covered_by else " ".join(post.text.split())
    return AtomEntry(
        name=f"{stored.server}/{post.status_id}",
        title=f"{item.handle}: {opening[:_TITLE_LENGTH]}{'…' if len(opening) > _TITLE_LENGTH else ''}",
        link=post.url or f"{site}/feed",
        updated=stored.feed_at,
        html=f"{_post_html(post)}<hr>{_paragraph(f'{why} {RAISED_NOTICE}')}",
        author=item.handle,
    )


def _post_html(post: Post) -> str:
    """With no pictures, so that a reader loads nothing from anywhere."""
    lines = [f"Poll option: {option}" for option in post.poll]
    lines += [f"Attached {each.kind}: {each.description or 'no description'}" for each in post.media]
    lines += [f"Link: {post.card.title}"] if post.card and post.card.title else []
    warning = _paragraph(f"Content warning: {post.warning}") if post.warning else ""
    quote = f"<blockquote>{_paragraph(post.quote.author)}{_post_html(post.quote)}</blockquote>" if post.quote else ""
    return f"{warning}{post.html}{''.join(map(_paragraph, lines))}{quote}"


def _public(posts: Sequence[FeedPost]) -> list[FeedPost]:
    return [replace(each, also_shared=tuple(_public(each.also_shared))) for each in posts if _is_public(each.post)]


def _is_public(post: Post) -> bool:
    return all(each.visibility == "public" for each in (post, post.quote) if each)


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"
