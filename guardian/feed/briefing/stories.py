"""The stories among some posts, each with a title and its clearest post first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from guardian.feed.briefing.grouping import FEWEST_PEOPLE, affinities, groups_in
from guardian.feed.briefing.parts import Story
from guardian.feed.briefing.terms import bursts_in, telling, terms_of
from guardian.feed.briefing.titles import clearest_first, title_of
from guardian.feed.gists import Gists
from guardian.feed.judge.space import Space
from policies.ranking import FeedPost
from policies.words import stems

_COMPARED_AT_ONCE = 1200
"""Posts are compared with their neighbours in time, so a long absence costs in proportion."""
_KEY_WORDS, _TELLS_A_LITTLE = 4, 0.3
_WORTH_OF_A_RAISE = 2


def stories_among(
    newest_first: Sequence[FeedPost], gists: Gists, spaces: tuple[Space, Space], usual: Mapping[str, float]
) -> list[Story]:
    """The weightiest first: by how many people are talking, and whether a value raised any of them."""
    posts, stories = [each for each in newest_first if each.id in gists.rows], list[Story]()
    if len(posts) < FEWEST_PEOPLE:
        return []
    for rows in np.array_split(range(len(posts)), -(-len(posts) // _COMPARED_AT_ONCE)):
        later = {name: place for place, each in enumerate(stories) if (name := _name(each))}
        for story in _stories([posts[row] for row in rows], gists, spaces, usual):
            if (place := later.get(_name(story))) is None:
                stories.append(story)
            else:
                stories[place] = replace(stories[place], posts=stories[place].posts + story.posts)
    return sorted(stories, key=_weight, reverse=True)


def _stories(
    items: Sequence[FeedPost], gists: Gists, spaces: tuple[Space, Space], usual: Mapping[str, float]
) -> Iterator[Story]:
    posts, own = [each.post for each in items], gists.of([each.id for each in items])
    bursts = bursts_in(posts, usual)
    affinity = affinities(posts, spaces[0].centred(own.multilingual), spaces[1].centred(own.english), bursts)
    for rows in groups_in(posts, affinity, bursts):
        # What stands behind a content warning gives no key word and no title.
        in_the_open = [row for row in rows if not posts[row].covered_by]
        strengths = telling(in_the_open, posts, bursts)
        centrality = affinity[np.ix_(rows, rows)].clip(max=2).mean(axis=1).tolist()
        members = clearest_first([items[row] for row in rows], centrality, strengths)
        terms = {stem: term for row in in_the_open for stem, term in terms_of(posts[row]).items()}
        key_words = [terms[stem].written for stem, strength in strengths.items() if strength >= _TELLS_A_LITTLE]
        yield Story(title_of([each.post for each in members], strengths), members, tuple(key_words[:_KEY_WORDS]))


def _name(story: Story) -> frozenset[str]:
    return frozenset(stems(" ".join(story.key_words[:1])))


def _weight(story: Story) -> tuple[int, int]:
    is_raised = any(each.verdict.action == "raise" for each in story.posts)
    return len(story.talkers) + _WORTH_OF_A_RAISE * is_raised, len(story.posts)
