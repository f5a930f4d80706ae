"""The reader's choices that a user can override. None leaves a choice to the reader."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # from 1; 0 means that there is no header
    sheet: str | None = None
    transpose: bool | None = None
