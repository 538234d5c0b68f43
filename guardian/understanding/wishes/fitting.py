"""Fits the wish tagger to its examples: `python -m guardian.understanding.wishes.fitting [MEMBER…]`."""

import sys

from guardian.models.embeddings import POST_EMBEDDER, SentenceEmbedder
from guardian.understanding.tagger.fitting import TaggedSentence, fingerprint, fit
from guardian.understanding.tagger.words import Word, words_of
from guardian.understanding.wishes.markup import drawn
from guardian.understanding.wishes.tags import NETWORKS, Tagged

SENTENCES = 40_000
"""Drawn for each member, which sees each of them once."""
STAKES = {"stance": 3.0, "clause": 0.3, "matter": 0.5}
"""A sentence has few words with a stance, and a wrong one turns it round."""


def lesson_of(example: Tagged) -> TaggedSentence:
    words = words_of(example.text)
    return words, [_right_tags(example, word) for word in words]


def _right_tags(example: Tagged, word: Word) -> dict[str, str]:
    if not example.is_for_the_feed:
        return {"matter": "other"}
    opened = next((start for start, end in example.clauses if start < word.end and word.start < end), None)
    clause = "outside" if opened is None else "opens" if word.start <= opened else "within"
    tags = {"matter": "feed", "role": "filler", "clause": clause}
    for slot in example.slots:
        if slot.start < word.end and word.start < slot.end:
            link = slot.link if word.start <= slot.start else "inside"
            tags |= {"role": slot.role, "stance": slot.stance, "force": slot.force, "link": link}
    return tags


if __name__ == "__main__":
    for member in map(int, sys.argv[1:] or range(NETWORKS.members)):
        own = drawn(SENTENCES, member)
        fitted = fit(NETWORKS, map(lesson_of, own), STAKES, SentenceEmbedder(POST_EMBEDDER), member)
        NETWORKS.save(fitted, member, fingerprint(NETWORKS, own))
