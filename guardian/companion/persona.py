"""The persona: a file that the user owns. A change of it, or of the model, is logged and told."""

import hashlib
from dataclasses import dataclass

from connectors.errors import InputError
from connectors.text import printable
from guardian.home import Home, read_text, write_private
from guardian.limits import checked_text
from guardian.models.generate import LoggedModel
from guardian.store import Store
from policies.disclosure import Generated

MAX_PERSONA_LENGTH = 2_000
_FIRST = (
    "You are Guardian, a warm and plain-spoken AI companion. Reply to the user's latest message only. Answer questions "
    "directly, and as briefly as will do. When the user shares something, respond as a good friend would."
)
"""Written to the file once. After that, no upgrade touches it."""


@dataclass(frozen=True)
class Persona:
    text: str
    version: str
    file: str


class PersonaFile:
    def __init__(self, home: Home, store: Store, model: LoggedModel) -> None:
        self._file, self._store, self._model = home.persona, store, model
        if not self._file.exists():
            write_private(self._file, _FIRST + "\n")

    def read(self) -> Persona:
        """Read at each turn, so an edit needs no restart. A deleted or empty file gives the first persona."""
        typed = read_text(self._file) if self._file.exists() else ""
        text = "\n".join(line.rstrip() for line in printable(typed).strip().splitlines()) or _FIRST
        if len(text) > MAX_PERSONA_LENGTH:
            raise InputError(
                cause=f"{self._file} has {len(text):,} characters, and the limit is {MAX_PERSONA_LENGTH:,}.",
                fix="Shorten it.",
            )
        return Persona(text, _version_of(text), str(self._file))

    def write(self, text: str) -> Persona:
        checked = checked_text(text, what="persona", limit=MAX_PERSONA_LENGTH, example="You are calm and direct")
        write_private(self._file, checked + "\n")
        self.log_changes()
        return self.read()

    def log_changes(self) -> None:
        db, version = self._store.db, self.read().version
        watched = ("persona", version, _version_of(_FIRST)), ("model", self._model.identity(), None)
        for what, now, at_first in watched:
            if now in (None, db.state(f"last_{what}")):
                continue
            with db.transaction():
                before = db.state(f"last_{what}") or at_first  # Another thread may have just logged it.
                if before not in (None, now):
                    told = self._model.say("change", f"My {what} has changed from {before} to {now}.", persona=version)
                    db.set_state(f"untold_{what}", told.log_id)
                db.set_state(f"last_{what}", now)

    def untold_changes(self) -> list[Generated]:
        """Each is given once."""
        self.log_changes()
        db, keys = self._store.db, ("untold_persona", "untold_model")
        changes = [change for key in keys if (change := self._store.outputs.generated(db.state(key)))]
        for key in keys if changes else ():
            db.set_state(key, None)
        return changes


def _version_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
