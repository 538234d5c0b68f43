"""Stand-ins for fast unit tests and for faults. The real models have tests of their own."""

import re
import zlib
from datetime import UTC, datetime, timedelta

import numpy as np

from guardian.models.backends import Capabilities
from guardian.models.types import Entailments


def words(text):
    return {word[:6] for word in re.findall(r"[^\W\d]{4,}", text.lower())} - {
        "this",
        "text",
        "about",
        "query",
        "passag",
    }


class WordEmbedder:
    """Texts are close when they share words."""

    def __init__(self, name="words"):
        self.name, self.embedded = name, []

    def embed(self, texts):
        self.embedded += texts
        vectors = np.zeros((len(texts), 384), dtype=np.float32)
        for row, text in zip(vectors, texts, strict=True):
            for word in words(text) or {text}:
                row += np.random.default_rng(zlib.crc32(word.encode())).standard_normal(384)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class WordEntailer:
    """A text supports a claim that shares a word with it."""

    name = "shared-words"

    def __init__(self):
        self.asked = []

    def logits(self, pairs):
        self.asked += pairs
        return np.array([6 if words(text) & words(claim) else -8 for text, claim in pairs], dtype=np.float32)

    def read(self, pairs):
        return Entailments(self.logits(pairs), np.tile(WordEmbedder().embed([text for text, _ in pairs]), 2))


class ScriptedModel:
    """Gives `replies` in turn, and the last one again. An exception among a reply's pieces is raised there."""

    name, capabilities = "scripted", Capabilities()

    def __init__(self, *replies):
        self.replies, self.prompts, self.down = list(replies) or ["Thanks for telling me."], [], None

    def prepare(self):
        if self.down:
            raise self.down

    def complete(self, messages, *, max_tokens, temperature, schema=None):
        self.prompts.append("\n".join(message.content for message in messages))
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        for piece in re.findall(r"\s*\S+", reply) if isinstance(reply, str) else reply:
            if isinstance(piece, Exception):
                raise piece
            yield piece
        return True


class MovableTime:
    def __init__(self, moment=datetime(2026, 3, 2, 9, tzinfo=UTC)):
        self.moment = moment

    def __call__(self):
        return self.moment

    def advance(self, **span):
        self.moment += timedelta(**span)


class WordReranker:
    """A text answers a question that shares a word with it."""

    name = "shared-words"

    def __init__(self):
        self.read = []

    def logits(self, question, texts):
        self.read += texts
        return np.array([5 if words(text) & words(question) else -11 for text in texts], dtype=np.float32)
