"""What one pass over the rows tells of each column."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset, number_text
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.core.rows import Rows

MOST_LISTED = 10_000


@dataclass(frozen=True, eq=False)
class Levels:
    """A column's distinct values or codes, ascending with NaN last, and their counts. It stops once there are many."""

    known: Floats
    sizes: Ints

    @classmethod
    def of(cls, values: Floats) -> "Levels":
        return cls(*np.unique(values, return_counts=True))

    def __add__(self, other: "Levels") -> "Levels":
        if len(self.known) > MOST_LISTED:
            return self
        known, places = np.unique(np.append(self.known, other.known), return_inverse=True)
        return Levels(known, np.bincount(places, np.append(self.sizes, other.sizes)).astype(np.int64))

    @property
    def n_missing(self) -> int:
        return int(self.sizes[np.isnan(self.known)].sum())

    def labels(self, column: Column) -> tuple[str, ...]:
        present = self.known[~np.isnan(self.known)]
        return tuple(number_text(value) if column.kind == "number" else column.labels[int(value)] for value in present)


def levels_in(names: Sequence[str], data: Dataset) -> dict[str, Levels]:
    return {name: Levels.of(data.values(data.column(name))) for name in names}


def levels_of(rows: Rows[Dataset], columns: Sequence[Column], progress: Progress = silent) -> dict[str, Levels]:
    """By name, leaving out a column with too many to list."""
    names = [column.name for column in columns if column.name not in rows.unlisted]
    found = rows.sum(partial(levels_in, names), progress, "Counting all rows") if names else {}
    return {name: levels for name, levels in found.items() if len(levels.known) <= MOST_LISTED}
