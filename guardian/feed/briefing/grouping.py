"""Groups posts that are on one event or question. `benchmarks/briefing.py` scores it.

Posts that are very alike make a seed. It becomes a story only if words in a burst hold it together, and then it takes
in the posts that are near it as a whole.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import combinations

import numpy as np

from connectors.post import Post
from guardian.feed.briefing.terms import Burst, telling
from guardian.models.types import Floats
from policies.languages import language_of
from policies.ranking import link_key

FEWEST_PEOPLE = 3
# What each adds to the log-odds that two posts are of one story.
_BASE, _MULTILINGUAL, _ENGLISH, _BURST, _LENGTH, _TIE = -4.45, 4.0, 12.0, 1.25, 0.5, 8.0
_CROWDING, _USUAL_CROWDING, _FEWEST_FOR_CROWDING = 4.2, 0.45, 400
_ENGLISH_BY_MULTILINGUAL = 0.6
"""The English embedder takes any two posts in another language for alike, so the other one speaks for it."""
_SEED, _JOIN, _MERGE, _MERGE_IF_NAMED = -1.0, -2.3, -2.0, -4.0
_STRONG_SEED, _STRONG_STORY, _ONE_WORD, _SHARE = 1.5, 2.9, 2.0, 0.4
_COHESION, _MOST_FOR_COHESION = 0.6, 1.2
_SURE = 20.0


def affinities(posts: Sequence[Post], multilingual: Floats, english: Floats, bursts: Mapping[str, Burst]) -> Floats:
    """For each pair. The vectors are centred."""
    near = multilingual @ multilingual.T
    is_english = np.array([language_of(each) in ("en", "") for each in posts])
    nearer = np.where(np.outer(is_english, is_english), english @ english.T, _ENGLISH_BY_MULTILINGUAL * near)
    shared = np.zeros_like(near)
    for burst in sorted(bursts.values(), key=lambda each: each.height):
        shared[np.ix_(burst.rows, burst.rows)] = burst.height
    lengths = np.log1p([len(each.text) / 7 for each in posts], dtype=np.float32).clip(max=4)
    found = np.asarray(_BASE + _MULTILINGUAL * near + _ENGLISH * nearer + _BURST * shared, dtype=np.float32)
    found += _LENGTH * np.minimum.outer(lengths, lengths)
    crowding = _crowding(near + 1.5 * nearer)
    found -= _CROWDING * np.add.outer(crowding, crowding)
    for rows in _tied(posts):
        found[np.ix_(rows, rows)] += _TIE
    np.fill_diagonal(found, 0)
    return found.clip(max=_SURE)


def groups_in(posts: Sequence[Post], affinity: Floats, bursts: Mapping[str, Burst]) -> list[list[int]]:
    """The rows of each story."""

    def strength(rows: Sequence[int]) -> float:
        """One ordinary word, however many use it, may be just a subject. So may many words that few share."""
        found = telling(rows, posts, bursts)
        if not any(len(set(rows).intersection(bursts[stem].rows)) >= _SHARE * len(rows) for stem in list(found)[:2]):
            return 0
        return sum(nlargest(2, (each if bursts[stem].is_new else min(each, _ONE_WORD) for stem, each in found.items())))

    def shares_a_link(rows: Sequence[int]) -> bool:
        sharers = {(key, posts[row].author) for row in rows if (key := link_key(posts[row].link))}
        return len(sharers) > len({key for key, _ in sharers})

    def naming_it(rows: Sequence[int]) -> set[int]:
        return {row for stem in telling(rows, posts, bursts) if bursts[stem].is_new for row in bursts[stem].rows}

    seeds = [each for each in _seeds(affinity) if strength(each) >= _STRONG_SEED or shares_a_link(each)]
    grown = _grown(seeds, affinity)
    return [
        rows
        for rows in _grown(_merged(grown, list(map(naming_it, grown)), affinity), affinity)
        if len({posts[row].author for row in rows}) >= FEWEST_PEOPLE
        and (strength(rows) + _for_cohesion(rows, affinity) >= _STRONG_STORY or shares_a_link(rows))
    ]


def _crowding(likeness: Floats) -> Floats:
    """How near each post's neighbours are, beyond as many as a story has. In a busy subject, nearness says less."""
    if len(likeness) < _FEWEST_FOR_CROWDING:
        return np.full(len(likeness), _USUAL_CROWDING, dtype=np.float32)
    place = len(likeness) // 50
    found: Floats = -np.partition(-likeness, place, axis=1)[:, place]
    return found


def _tied(posts: Sequence[Post]) -> list[list[int]]:
    """Those that share a link, and each post with one that it answers or quotes."""
    row_of, by_link = {each.status_id: row for row, each in enumerate(posts)}, defaultdict(list)
    pairs = []
    for row, post in enumerate(posts):
        by_link[link_key(post.link)].append(row)
        others = (post.reply_to, post.quote.status_id if post.quote else None)
        pairs += [[row, row_of[each]] for each in others if each in row_of]
    return [*pairs, *(rows for key, rows in by_link.items() if key and rows[1:])]


def _seeds(affinity: Floats) -> list[list[int]]:
    from scipy.cluster.hierarchy import fcluster, linkage

    rows = np.flatnonzero(((affinity > _SEED).sum(axis=1)) > 1)  # Each row's own place counts once.
    if len(rows) < 2:
        return []
    distances = (_SURE - affinity[np.ix_(rows, rows)])[np.triu_indices(len(rows), 1)]
    labels = fcluster(linkage(distances, "average"), _SURE - _SEED, "distance")
    return [rows[labels == label].tolist() for label in np.flatnonzero(np.bincount(labels) > 1)]


def _grown(groups: list[list[int]], affinity: Floats) -> list[list[int]]:
    if not groups:
        return []
    pulls = np.array([0.75 * affinity[rows].mean(axis=0) + 0.25 * affinity[rows].max(axis=0) for rows in groups])
    pulls[:, np.concatenate(groups)] = _JOIN
    chosen = np.where(pulls.max(axis=0) > _JOIN, pulls.argmax(axis=0), -1)
    return [[*rows, *np.flatnonzero(chosen == number).tolist()] for number, rows in enumerate(groups)]


def _merged(groups: list[list[int]], naming: Sequence[set[int]], affinity: Floats) -> list[list[int]]:
    """One event can have two names, and a seed for each. `naming` has the posts that use each group's names."""
    merged = dict(enumerate(groups))
    for one, other in combinations(range(len(groups)), 2):
        if one in merged and other in merged:
            is_named = naming[one].intersection(groups[other]) or naming[other].intersection(groups[one])
            if affinity[np.ix_(merged[one], merged[other])].mean() > (_MERGE_IF_NAMED if is_named else _MERGE):
                merged[one] = merged[one] + merged.pop(other)
    return list(merged.values())


def _for_cohesion(rows: Sequence[int], affinity: Floats) -> float:
    mean = float(affinity[np.ix_(rows, rows)].sum()) / (len(rows) * (len(rows) - 1))
    return min(_MOST_FOR_COHESION, _COHESION * (mean - _SEED))
