"""A message with the examples' markup is taken to mean just that. Any other is read by the real tagger."""

import re
from dataclasses import replace

from guardian.understanding.messages import read_message
from guardian.understanding.messages.markup import example_of
from guardian.understanding.messages.tags import ACTS

_LABELLED = {}


def unmarked(message, **chances):
    """Keywords are the chances of acts, for a message of which the tagger is unsure."""
    if not re.search(rf"<(?:{'|'.join(ACTS)})[ :][^<>]+>", message):
        _LABELLED.pop(message, None)
        return message
    example = example_of(message)
    _LABELLED[example.text] = [replace(each, chances=chances or {each.act: 1.0}) for each in example.clauses]
    return example.text


def understood(text, embedder):
    return _LABELLED.get(text) or read_message(text, embedder)


def say(app, message, **chances):
    """The whole reply."""
    return list(app.talk(unmarked(message, **chances)))[-1]


def words(app, message, **chances):
    return say(app, message, **chances).reply.text


def extras(app, reply):
    return app.transcript.extras(reply.attached)
