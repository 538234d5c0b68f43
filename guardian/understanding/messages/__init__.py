"""The one reader of the user's messages and notes: from words, as people type, to typed clauses."""

from guardian.understanding.messages.reader import read_message

__all__ = ["read_message"]
