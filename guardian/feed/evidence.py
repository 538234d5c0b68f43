"""Looks up the words that a reason points to, as they are now. What is gone, private or covered is not quoted."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from connectors.post import Post
from guardian.feed.judge.passages import passages_in
from policies.pictures import picture_name
from policies.verdicts import Correction, Reason

_EXCERPT = 200


class EvidenceRows(NamedTuple):
    """Each by its id."""

    posts: Mapping[str | None, Post]
    corrections: Mapping[str | None, Correction]


def with_evidence(reason: Reason, post: Post, sources: EvidenceRows) -> Reason:
    other, correction = sources.posts.get(reason.post_id), sources.corrections.get(reason.correction_id)
    match reason.decided_by:
        case "embedding" | "entailment" | "picture_words":
            evidence = _passage(post, reason.passage)
        case "picture":
            evidence = f"To an AI model, {picture_name(post, reason.picture or 0)} seems to show this value's subject."
        case "parent":
            evidence = _answered(other, reason)
        case "similar_correction":
            named = f"By {picture_name(post, reason.picture)}. " if reason.picture else ""
            evidence = named + _recalling(correction, other)
        case "correction":
            evidence = (correction and correction.because) or f"You asked to {reason.wants} this post."
        case _:
            return reason
    return replace(reason, evidence=evidence, post_id=reason.post_id if other else None)


def _passage(post: Post, index: int) -> str:
    passage, number = next(iter(passages_in(post)[index:]), ("", None))
    if number:
        read = f"Read by AI in {picture_name(post, number)}"
        is_covered = post.covered_by or post.pictures[number - 1].sensitive
        return f"{read}, which its author has covered." if is_covered else f"{read}: {passage}"
    return f"A passage of a post with the warning “{post.covered_by}”." if post.covered_by else passage


def _answered(parent: Post | None, reason: Reason) -> str:
    if parent is None:
        return "It answers a post that is no longer kept."
    if parent.is_private:
        return "It answers a post that is not public."
    if reason.picture:
        return (
            f"It answers a post by {parent.author} whose {picture_name(parent, reason.picture)} falls under this value."
        )
    if reason.wants == "fold":  # To quote that one would show what the value keeps away.
        return f"It answers a post by {parent.author} that falls under this value."
    return _passage(parent, reason.passage)


def _recalling(correction: Correction | None, post: Post | None) -> str:
    if correction is None:
        return "Like a post whose correction you have since undone."
    asked = f"that you asked to {correction.action}"
    if post is None or post.is_private:
        return f"Like a post {asked}, which is {'not public' if post else 'no longer kept'}."
    excerpt = "" if post.covered_by else post.text[:_EXCERPT]
    return f"Like a post by {post.author} {asked}" + (f": {excerpt}" if excerpt else ".")
