"""The moments of rows that are not all in memory, from which F, mRMR and the linear searches follow."""

from dataclasses import dataclass, field, replace

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.maths.moments import Moments
from eigenlens_engine.picking.candidates.coding import Coding
from eigenlens_engine.picking.candidates.summary import target_moments
from eigenlens_engine.validate.dealing import Folding
from eigenlens_engine.validate.folds import Target
from eigenlens_engine.validate.targets import Targets

Parts = tuple[Moments, ...]  # those of each class, or one of the features and, last, a numeric target


@dataclass(frozen=True, eq=False)
class Reader:
    """From any chunk to its candidates and its target."""

    coding: Coding
    targets: Targets
    factors: Floats | None  # to tame a numeric target

    def target(self, data: Dataset) -> Target:
        target = self.targets.of(data)
        return target if self.factors is None else replace(target, values=target.values * self.factors)

    def moments(self, data: Dataset) -> Parts:
        return tuple(target_moments(self.coding.features(data).values, self.target(data)))


@dataclass(frozen=True, eq=False)
class Sums:
    rows: Rows[Dataset]
    reader: Reader
    width: int  # of all that the reader gives
    columns: Ints  # those of them that are candidates
    known: dict[int, dict[int, Parts]] = field(default_factory=dict)  # by the number of folds, for all the columns

    def only(self, columns: Ints) -> "Sums":
        return replace(self, columns=self.columns[columns])

    def by_fold(self, folding: Folding, progress: Progress) -> dict[int, Parts]:
        """A fold that got no row is left out."""
        if folding.count not in self.known:
            self.rows.room.check_moments(self.width, folding.count * max(len(self.reader.targets.labels), 1))
            sums = self.rows.sum_by(folding.of, self.reader.moments, progress, "Computing covariances of all rows")
            self.known[folding.count] = sums
        columns = self.columns if self.reader.targets.labels else np.append(self.columns, -1)
        folds = self.known[folding.count].items()
        return {fold: tuple(part.of_columns(columns) for part in parts) for fold, parts in folds}

    def total(self, progress: Progress) -> Parts:
        return self.by_fold(Folding(1), progress)[0]
