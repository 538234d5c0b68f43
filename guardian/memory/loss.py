"""How much a change would delete. It is found by making the change and taking it back, so it cannot be miscounted."""

from collections.abc import Callable
from dataclasses import dataclass

from guardian.store.database import Database
from policies.words import counted, listed

_HELD = "SELECT count(*) - count(log_id), count(log_id), (SELECT count(text) FROM outputs) FROM memories"


@dataclass(frozen=True)
class Loss:
    told: int
    """Memories that the user said, wrote or imported."""
    written: int
    """Memories that Guardian wrote: replies, reflections, plans."""
    logged: int
    """Texts in the log, with summaries and cards."""

    @classmethod
    def of(cls, change: Callable[[], object], db: Database) -> "Loss":
        with db.rehearsal():
            [before] = db.rows(_HELD)
            change()
            [after] = db.rows(_HELD)
        return cls(*(max(0, was - left) for was, left in zip(before, after, strict=True)))

    @property
    def in_words(self) -> str:
        parts = {
            f"{counted(self.told, 'memory', 'memories')} of yours": self.told,
            f"{counted(self.written, 'memory', 'memories')} that Guardian wrote": self.written,
            f"{counted(self.logged, 'text')} in the log": self.logged,
        }
        return listed([words for words, count in parts.items() if count])

    @property
    def question(self) -> str | None:
        """None if nothing would go."""
        return f"This deletes {self.in_words}, for good. Go ahead?" if self.in_words else None
