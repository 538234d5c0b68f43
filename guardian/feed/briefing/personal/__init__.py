"""From your people: the news, requests for help and questions of those whom the user follows."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import get_args

from connectors.post import Person
from guardian.feed.briefing.parts import Personal, PersonalKind
from guardian.feed.briefing.personal.reader import EMBEDDERS, findings_in
from guardian.feed.gists import Gists
from guardian.feed.judge.space import Space
from guardian.store.posts import StoredPost
from policies.ranking import FeedPost

_MOST_FROM_ONE_AUTHOR = 2


def personal_among(
    posts: Sequence[FeedPost],
    stored: Sequence[StoredPost],
    followed: Sequence[Person],
    gists: Gists,
    spaces: tuple[Space, Space],
) -> list[Personal]:
    """News, then help, then questions, the clearest first. With other embedders than it was fitted to, none."""
    if tuple(each.name for each in spaces) != EMBEDDERS:
        return []
    people = {each.id for each in followed}
    theirs = {each.id for each in stored if _is_from(people, each)}
    by_id = {each.id: each for each in posts if each.id in theirs}
    found = findings_in({post_id: each.post for post_id, each in by_id.items()}, gists)
    chosen, taken = [], Counter[str]()
    for each in sorted(found, key=lambda each: (get_args(PersonalKind).index(each.kind), -each.margin)):
        post = by_id[each.post_id]
        taken[post.handle] += 1
        if taken[post.handle] <= _MOST_FROM_ONE_AUTHOR:
            chosen.append(Personal(each.kind, post))
    return chosen


def _is_from(people: Collection[str], stored: StoredPost) -> bool:
    """If the server gave no list of people, a post that came unboosted is taken to be from one of them."""
    post = stored.post
    return (
        stored.by_itself
        and (not people or post.author_id in people)
        and not post.by_bot
        and stored.protection != "own"
        and (post.reply_to is None or post.reply_to_author_id == post.author_id)
    )
