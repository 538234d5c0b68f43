"""All that a town gets from the Guardian that it runs in. The user's record is not among it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from guardian.clock import Clock
from guardian.models.generate import LoggedModel
from guardian.models.kit import ModelKit
from guardian.settings import Settings
from guardian.store import Store
from policies.values import Value


@dataclass(frozen=True)
class Host:
    folder: Path
    """Of all towns."""
    settings: Settings
    models: ModelKit
    clock: Clock
    values: Callable[[], Sequence[Value]]
    is_user_waiting: Callable[[], bool]
    crisis_reply: Callable[[str], str | None]

    @property
    def has_model(self) -> bool:
        return self.settings.model.backend not in (None, "none") or bool(self.models.chat)

    def model(self, log: Store) -> LoggedModel:
        return LoggedModel(self.settings.model, log, self.clock, self.models)

    def values_in_force(self) -> list[Value]:
        """But for those that follow or mute a story, which point to the user's own posts."""
        now = self.clock.now()
        current = (each for each in self.values() if not (each.reading.until and each.reading.until <= now))
        return [each for each in current if each.acts and not each.reading.examples and not each.snoozed_until(now)]
