"""The reader's choices that a user can override. None leaves a choice to the reader."""

from dataclasses import dataclass
from typing import Literal

ChosenKind = Literal["number", "category", "text", "date"]
BelowLimit = Literal["missing", "zero", "half", "limit"]

WHITESPACE = " "  # as a separator: any run of spaces and tabs
ALIGNED = "  "  # as a separator: two spaces or more, so that a name may hold one


@dataclass(frozen=True)
class ReadOptions:
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # from 1; 0 means that there is no header
    sheet: str | None = None  # or an array of an npz file
    transpose: bool | None = None
    day_first: bool | None = None  # in dates such as 01/02/2024
    units_row: bool | None = None
    annotation_rows: int | None = None  # with variables in rows: how many on top describe the samples
    missing_marks: tuple[str, ...] = ()  # read as missing, besides the usual ones
    kept_labels: tuple[str, ...] = ()  # marks, such as NA, that stay labels in columns of text
    below_limit: BelowLimit = "missing"  # what becomes of <0.05, <LOD and n.d.
    merge_labels: bool = True  # those that differ only in case or spacing
    keep_footer: bool = False  # read totals and notes below the table as samples
    kinds: tuple[tuple[str, ChosenKind], ...] = ()  # by column name, over the guessed kinds
