"""Finds the posts that are on one event or question."""

from collections.abc import Sequence

import numpy as np
from sklearn.cluster import AgglomerativeClustering

from guardian.feed.briefing.parts import Story
from guardian.feed.gists import Gists
from guardian.feed.judge.space import Space
from policies.ranking import FeedPost


def stories_among(posts: Sequence[FeedPost], gists: Gists, spaces: tuple[Space, Space]) -> list[Story]:
    posts = [each for each in posts if each.id in gists.rows]
    if len(posts) < 3:
        return []
    vectors = spaces[0].centred(gists.of([each.id for each in posts]).multilingual)
    labels = AgglomerativeClustering(None, metric="cosine", linkage="average", distance_threshold=0.55).fit_predict(
        vectors
    )
    groups = [[posts[row] for row in np.flatnonzero(labels == label)] for label in set(labels)]
    groups = [each for each in groups if len({one.handle for one in each}) >= 3]
    return [
        Story(each[0].post.covered_by or each[0].post.body[:80], each) for each in sorted(groups, key=len, reverse=True)
    ]
