"""Faults that the user can do something about. Each says what happened and how to fix it."""

from datetime import datetime


class GuardianError(Exception):
    def __init__(self, *, cause: str, fix: str) -> None:
        super().__init__(f"{cause} {fix}")


class InputError(GuardianError):
    """What was typed, sent or saved cannot be used."""


class NotFoundError(GuardianError):
    """Nothing has this id."""


class NotReadyError(GuardianError):
    """Another step has to come first."""


class UnavailableError(GuardianError):
    """A server or a model is not answering as it should."""


class RateLimitedError(UnavailableError):
    def __init__(self, *, server: str, until: datetime) -> None:
        super().__init__(
            cause=f"{server} has asked Guardian to wait until {until:%H:%M:%S} UTC.",
            fix="Nothing is lost: sync again after that, or leave it to the schedule.",
        )
        self.until = until
