"""Counts the posts that can wait by theme, and says how long they would take to read."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from guardian.feed.briefing.parts import Rest, Theme
from guardian.feed.gists import Gists
from guardian.feed.judge.space import Space, parts_of
from policies.ranking import FeedPost

_THEMES = {
    "politics": "politics, government, elections, the law, protests",
    "world news": "war, crime, disasters",
    "work and money": "work, business, the economy, cryptocurrency",
    "technology": "technology, programming, computers, social media",
    "science": "science, astronomy, research",
    "health": "health, medicine, exercise",
    "sport": "sports, football, basketball, baseball",
    "games": "video games, board games",
    "film and television": "films, television, celebrities",
    "music": "music, concerts",
    "books and art": "books, writing, art, photography, crafts",
    "food": "food, cooking, baking, coffee",
    "travel and transport": "travel, trains, cars, cycling",
    "nature and weather": "wildlife, birds, gardening, pets, the weather, climate change",
    "home and family": "family, parenting, housework",
}
OTHER = "other"
_CLEARLY_ABOUT = 0.22
_MOST_THEMES, _FEWEST_POSTS = 7, 2
_WORDS_A_MINUTE = 238
"""Adults reading silently: Brysbaert, 2019."""
_LETTERS_A_WORD, _SECONDS_A_POST, _SECONDS_A_PICTURE = 6, 1, 2


def rest_of(posts: Sequence[FeedPost], gists: Gists, space: Space) -> Rest:
    by_theme, themes = defaultdict[str, list[str]](list), list[Theme]()
    names = _theme_of_each(gists, space) if posts and gists.rows else []
    for each in posts:
        by_theme[names[gists.rows[each.id]] if each.id in gists.rows else OTHER].append(each.id)
    other = by_theme.pop(OTHER, [])
    for name, ids in sorted(by_theme.items(), key=lambda each: -len(each[1])):
        if len(themes) < _MOST_THEMES and len(ids) >= _FEWEST_POSTS:
            themes.append(Theme(name, ids))
        else:
            other += ids
    return Rest(themes + [Theme(OTHER, other)] * bool(other), minutes_to_read(posts))


def directions_in(space: Space) -> dict[str, str]:
    """The theme of each subject. The space keeps the subjects' directions, so later looks embed nothing."""
    subjects = {subject: name for name, listed in _THEMES.items() for subject in parts_of(listed)}
    for subject in subjects:
        space.direction(subject)
    return subjects


def minutes_to_read(posts: Sequence[FeedPost]) -> int:
    """By bytes, which follow reading time across scripts better than spaces do."""
    words = sum(len(each.post.text.encode()) for each in posts) / _LETTERS_A_WORD
    glances = sum(_SECONDS_A_POST + _SECONDS_A_PICTURE * len(each.post.media) for each in posts)
    return math.ceil(words / _WORDS_A_MINUTE + glances / 60)


def _theme_of_each(gists: Gists, space: Space) -> list[str]:
    subjects = directions_in(space)
    names, leans = (
        list(subjects.values()),
        space.centred(gists.multilingual) @ np.array([*map(space.direction, subjects)]).T,
    )
    return [names[row.argmax()] if row.max() >= _CLEARLY_ABOUT else OTHER for row in leans]
