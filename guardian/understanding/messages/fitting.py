"""Fits the message tagger to its examples: `python -m guardian.understanding.messages.fitting [MEMBER…]`."""

import sys

from guardian.models.embeddings import POST_EMBEDDER, SentenceEmbedder
from guardian.understanding.messages.markup import Example, drawn
from guardian.understanding.messages.tags import DETAILS, NETWORKS
from guardian.understanding.tagger.fitting import Lesson, fingerprint, fit
from guardian.understanding.tagger.words import words_of

MESSAGES = 96_000
"""Drawn for each member, which sees each of them once."""
STAKES = {"place": 3.0, "role": 1.5}
"""Few words open a clause, and one that is missed runs two things together."""


def lesson_of(example: Example) -> Lesson:
    words, lesson = words_of(example.text), list[dict[str, str]]()
    before: object = ()
    for word in words:
        clause = next((each for each in example.clauses if each.start < word.end and word.start < each.end), None)
        tags = {"act": "chat", "role": "filler"}
        if clause:
            roles = (each.role for each in clause.slots if each.start < word.end and word.start < each.end)
            tags = {"act": clause.act, "role": next(roles, "filler")}
            tags |= {"detail": clause.detail} if clause.act in DETAILS else {}
        if clause is None and word.shape == "sign" and lesson:  # Writers put a stop on either side of a clause's end.
            lesson.append({"role": "filler"})
        else:
            lesson.append(tags | {"place": "within" if clause == before else "opens"})
            before = clause
    return words, lesson


if __name__ == "__main__":
    for member in map(int, sys.argv[1:] or range(NETWORKS.members)):
        own = drawn(MESSAGES, member)
        fitted = fit(NETWORKS, map(lesson_of, own), STAKES, SentenceEmbedder(POST_EMBEDDER), member)
        NETWORKS.save(fitted, member, fingerprint(NETWORKS, own))
