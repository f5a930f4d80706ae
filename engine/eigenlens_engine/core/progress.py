"""How long work reports where it is. The callback is also where the work is cancelled."""

from collections.abc import Callable

Progress = Callable[[float | None, str], None]
"""Takes the share done (None if unknown) and what is going on. It raises `Cancelled` to stop the work."""


class Cancelled(BaseException):
    """The result is no longer wanted. Not an `Exception`, so that no handler for bad input swallows it."""


def silent(share: float | None, activity: str) -> None:
    """The callback for work that nobody watches."""


def within(progress: Progress, start: float, stop: float) -> Progress:
    """Report one step's 0 to 1 as `start` to `stop` of the whole."""
    return lambda share, activity: progress(None if share is None else start + share * (stop - start), activity)
