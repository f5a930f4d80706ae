"""What is known of the samples and features besides the matrix."""

from dataclasses import dataclass

from eigenlens_engine.settings.naming import Classes, GroupColumn
from eigenlens_engine.settings.source import Source


@dataclass(frozen=True)
class Sheet:
    """A table with a row for each sample, or for each feature. None leaves a choice to the join."""

    source: Source | None = None  # None is the workbook that holds the data
    sheet: str | None = None
    key: str | None = None  # its column of ids
    by_position: bool = False
    label: str | None = None  # of features: the column of names; "" keeps the keys


@dataclass(frozen=True)
class Study:
    samples: Sheet | None = None
    features: Sheet | None = None
    groups: tuple[GroupColumn, ...] = ()
    classes: tuple[Classes, ...] = ()
