"""The one reader of wishes: from a sentence, as people type, to readings or to one question."""

from guardian.understanding.wishes.reader import read_wishes

__all__ = ["read_wishes"]
