"""Expected failures. Each message names the cause and the way out, and is shown to the user as it is."""

from eigenlens_engine.core.notices import Fix


class EigenlensError(Exception):
    """The base of every failure that Eigenlens can explain."""

    def __init__(self, message: str, fix: Fix | None = None) -> None:
        super().__init__(message)
        self.fix = fix


class ReadError(EigenlensError):
    """A file is missing, damaged or not of a kind that can be read."""


class WriteError(EigenlensError):
    """A file could not be written."""


class LimitError(EigenlensError):
    """The input, or the work asked for, is past a stated limit."""


class DataError(EigenlensError, ValueError):
    """The data does not suit the method."""


class SettingsError(EigenlensError, ValueError):
    """A setting is out of range or names something that is not there."""
