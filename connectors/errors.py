"""Faults that the user can do something about. Each says what happened and how to fix it."""

from datetime import datetime, tzinfo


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
            cause=f"{server} has asked Guardian to wait until {until:%H:%M:%S %Z}.",
            fix="Nothing is lost: sync again after that, or leave it to the schedule.",
        )
        self.server, self.until = server, until


def told_in(zone: tzinfo, error: GuardianError) -> GuardianError:
    """With the time that it names, if any, on the user's own clock."""
    if isinstance(error, RateLimitedError):
        return RateLimitedError(server=error.server, until=error.until.astimezone(zone))
    return error
