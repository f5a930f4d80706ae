"""The reader's choices that a user can override. None leaves a choice to the reader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, get_args

from eigenlens_engine.core.dataset import Kind, Role
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.settings.naming import Naming

BelowLimit = Literal["missing", "zero", "half", "limit"]

WHITESPACE = " "  # as a separator: any run of spaces and tabs
ALIGNED = "  "  # as a separator: two spaces or more, so that a name may hold one
# The choices that belong to one file. The others say what a cell means, in any file of the study.
PIVOT = ("pivot", "names_from", "values_from", "rows_from", "absent_zero")
LAYOUT = (
    *("separator", "decimal", "encoding", "header_row", "sheet", "transpose", "units_row", "annotation_rows"),
    *PIVOT,
)
STORED_LAYOUT = tuple(name for name in LAYOUT if name != "decimal")  # that mark is followed column by column

_NAMED_MARKS = {
    "comma": ",",
    "semicolon": ";",
    "pipe": "|",
    **dict.fromkeys(("point", "dot", "period"), "."),
    **dict.fromkeys(("tab", "\\t"), "\t"),
    **dict.fromkeys(("space", "spaces", "whitespace", "\\s+"), WHITESPACE),
    "aligned": ALIGNED,
}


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
    kinds: tuple[tuple[str, Kind], ...] = ()  # by column name, over the guessed kinds
    pivot: bool | None = None  # the table is long: a row holds one value of one sample
    names_from: str | None = None  # in a long table: the column that names the variables,
    values_from: str | None = None  # the one that holds the values,
    rows_from: tuple[str, ...] | None = None  # and those that together name a sample
    absent_zero: bool | None = None  # what a long table does not list is 0, and not missing
    answers: tuple[str, ...] | None = None  # scales such as "never < sometimes < often", read as 1, 2, 3
    intensity: str | None = None  # which of a program's several measures, such as LFQ intensity
    skip_bad_files: bool = False  # of several files with a sample each
    as_version_1: bool = False  # guess as the release did whose projects do not store their reading

    def laid_out_like(self, other: "ReadOptions", choices: Sequence[str]) -> "ReadOptions":
        return replace(self, **{name: getattr(other, name) for name in choices})


def options_from(choices: Mapping[str, Any]) -> ReadOptions:
    """Options from what a user typed, where None is no choice and a mark may be given by its name."""
    given = {name: value for name, value in choices.items() if value is not None}
    for name in {"separator", "decimal"} & given.keys():
        given[name] = _NAMED_MARKS.get(given[name].lower(), given[name])
    for name in {"missing_marks", "kept_labels", "kinds", "rows_from", "answers"} & given.keys():
        given[name] = tuple(given[name])
    if "sheet" in given:
        given["sheet"] = str(given["sheet"])
    options = ReadOptions(**given)
    _require("The decimal mark", options.decimal or ".", (".", ","))
    _require("What is below a limit", options.below_limit, get_args(BelowLimit))
    for name, kind in options.kinds:
        _require(f"The kind of “{name}”", kind, get_args(Kind))
    return options


def _require(what: str, value: str, allowed: Sequence[str]) -> None:
    if value not in allowed:
        raise SettingsError(f"{what} can be {' or '.join(f'“{each}”' for each in allowed)}, but not “{value}”.")


@dataclass(frozen=True)
class ResolvedColumn:
    name: str
    kind: Kind = "number"
    role: Role = "feature"
    unit: str = ""
    coded: bool = False
    labels: tuple[str, ...] = ()  # of a feature or target that has classes
    limit: float | None = None  # what stood for a limit of detection that was not written
    decimal: str | None = None  # if it is not the table's
    is_repeated: bool = False  # the file has its name more than once


@dataclass(frozen=True)
class ResolvedReading:
    """How a table was read, with every guess settled. Projects and models store it, and new rows are read by it."""

    given: ReadOptions = ReadOptions()  # the user's choices
    found: ReadOptions = ReadOptions()  # the layout and marks in force, whether given or guessed
    names: tuple[str, ...] = ()
    columns: tuple[ResolvedColumn, ...] = ()  # only those that are more than a plain numeric feature
    naming: Naming = field(default_factory=Naming)  # of a model: the user's names of features and classes

    @property
    def is_complete(self) -> bool:
        """A model of the first format kept only the user's choices."""
        return self.found != ReadOptions()

    @cached_property
    def special(self) -> dict[str, ResolvedColumn]:
        return {column.name: column for column in self.columns}
