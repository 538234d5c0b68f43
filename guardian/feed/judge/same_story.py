"""Judges a value that has examples: is a passage on the same story as they are?

The entailment model would say yes to the story's whole subject, so it is not asked. A passage counts by its closeness
to the examples in the multilingual space, and by the words that it shares with them and with little else.
"""

from collections import Counter
from functools import lru_cache

import numpy as np

from guardian.feed.judge.head import Numbers
from guardian.feed.judge.space import parts_of, unit
from guardian.feed.judge.survey import Survey
from policies.lettering import says
from policies.ranking import link_key
from policies.values import Reading
from policies.words import stems

_SAME_STORY, _SLOPE, _SURE = 0.48, 30.0, 8.0
_WORDS_WEIGHT, _SAID_ONCE = 0.3, 0.3
_stems = lru_cache(maxsize=8192)(stems)


def story_margins(survey: Survey, reading: Reading) -> Numbers:
    texts = survey.window.texts
    margins: Numbers = np.full(len(survey.features), -_SURE)
    examples = [survey.posts[each] for each in reading.examples if each in survey.posts]
    rows = sorted({row for each in examples for row in survey.rows_of_post[each.id]})
    if not rows:  # They have expired, and only the key words are left.
        words = parts_of(reading.subject)
        margins[[row for row, text in enumerate(texts) if words[1:] and all(says(text, w) for w in words)]] = _SURE
        return margins

    closeness = survey.multilingual @ unit(survey.multilingual[rows].mean(axis=0))
    closeness[: len(texts)] += _WORDS_WEIGHT * _by_words(texts, rows)
    margins[:] = np.clip(_SLOPE * (closeness.astype(float) - _SAME_STORY), -_SURE, _SURE)
    links = {link_key(each.post.link) for each in examples} - {None}
    for each in survey.posts.values():
        if each.id in reading.examples or (links and link_key(each.post.link) in links):
            margins[survey.rows_of_post[each.id]] = _SURE
    return margins


def _by_words(texts: list[str], rows: list[int]) -> Numbers:
    """From 0 to 1. A word weighs as much as the examples' share of its uses."""
    in_story = Counter(word for row in rows for word in _stems(texts[row]))
    shared = [_stems(text) & in_story.keys() for text in texts]
    in_all = Counter(word for each in shared for word in each)
    weights = {word: uses / in_all[word] * (1 if uses > 1 else _SAID_ONCE) for word, uses in in_story.items()}
    return np.array([min(1.0, sum(weights[word] for word in each)) for each in shared])
