"""What is known of the samples and features besides the matrix."""

from dataclasses import dataclass, field

from eigenlens_engine.settings.naming import Classes, GroupColumn
from eigenlens_engine.settings.reading import ResolvedReading
from eigenlens_engine.settings.source import Source

Choices = tuple[str | None, str | None, bool, str | None]


@dataclass(frozen=True)
class ResolvedSheet:
    """How a sheet was joined, with every guess settled."""

    choices: Choices  # the user's at the time; under others it is guessed anew
    reading: ResolvedReading
    key: str  # "" if it was joined by position
    own: str  # the data's column of ids; "" for the names of its features
    taken: str  # its column that became the target, or that named the features; "" is none


@dataclass(frozen=True)
class Sheet:
    """A table with a row for each sample, or for each feature. None leaves a choice to the join."""

    source: Source | None = None  # None is the workbook that holds the data
    sheet: str | None = None
    key: str | None = None  # its column of ids
    by_position: bool = False
    label: str | None = None  # of features: the column of names; "" keeps the keys
    resolved: ResolvedSheet | None = field(default=None, compare=False, repr=False)  # as a saved project joined it

    @property
    def choices(self) -> Choices:
        return self.sheet, self.key, self.by_position, self.label


@dataclass(frozen=True)
class Study:
    samples: Sheet | None = None
    features: Sheet | None = None
    groups: tuple[GroupColumn, ...] = ()
    classes: tuple[Classes, ...] = ()
