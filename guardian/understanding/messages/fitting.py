"""Fits the message tagger to its examples: `python -m guardian.understanding.messages.fitting [MEMBER…]`."""

import sys

from guardian.models.embeddings import POST_EMBEDDER, SentenceEmbedder
from guardian.understanding.messages.markup import HARD, Example, drawn
from guardian.understanding.messages.tags import DETAILS, NETWORKS
from guardian.understanding.tagger.fitting import TaggedSentence, fingerprint, fit
from guardian.understanding.tagger.words import words_of

_FIRST_PASS, _HARD, _AGAIN = 96_000, 13_000, 23_000
"""How many messages are drawn for each member, which sees each of them once."""
STAKES = {"place": 3.0, "role": 1.5}
"""Few words open a clause, and one that is missed runs two things together."""
_LATER_STAKES = STAKES | {"detail": 2.0}


def lesson_of(example: Example) -> TaggedSentence:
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


def passes_of(member: int) -> tuple[list[Example], list[Example]]:
    """The second dwells on the hard examples, among enough of the others that they are not forgotten."""
    return drawn(_FIRST_PASS, member), drawn(_HARD, member, HARD) + drawn(_AGAIN, NETWORKS.members + member)


if __name__ == "__main__":
    embedder = SentenceEmbedder(POST_EMBEDDER)
    for member in map(int, sys.argv[1:] or range(NETWORKS.members)):
        first, second = passes = passes_of(member)
        NETWORKS.save(fit(NETWORKS, map(lesson_of, first), STAKES, embedder, member), member, "first pass")
        fitted = fit(NETWORKS, map(lesson_of, second), _LATER_STAKES, embedder, member, NETWORKS.load(member))
        NETWORKS.save(fitted, member, fingerprint(NETWORKS, passes))
