"""The rows that are shuffled or held out, and the folds in which PCA is fitted again."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.maths.sampling import affordable_rows, sampled_rows
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.replicates.stages import kept_together
from eigenlens_engine.stages import Run, stage
from eigenlens_engine.validate.folds import Split, make_folds

FEWEST_ROWS = 4
FOLDS = 10


@dataclass(frozen=True, eq=False)
class Measured:
    """Rows to resample. A filled value is no evidence: it was made from the very pattern that is being tested."""

    values: Floats
    gaps: Bools | None = None  # which of them were filled in
    groups: Ints | None = None  # replicates

    @property
    def gap_share(self) -> float:
        return 0.0 if self.gaps is None else float(self.gaps.mean())

    @property
    def n_independent(self) -> int:
        return len(self.values) if self.groups is None else len(np.unique(self.groups))

    def unfilled(self) -> Floats:
        """With each gap at the mean of its column's other values, where it says nothing about any other column."""
        if self.gaps is None:
            return self.values
        means = np.where(self.gaps, 0, self.values).sum(axis=0) / np.maximum((~self.gaps).sum(axis=0), 1)
        return np.where(self.gaps, means, self.values)

    def splits(self) -> list[Split]:
        order = np.random.default_rng(0).permutation(len(self.values))
        folds = make_folds(len(order), FOLDS, None if self.groups is None else self.groups[order], seed=None)
        return [(order[training], order[test]) for training, test in folds.splits]


def affordable_positions(values: Floats) -> Ints:
    return sampled_rows(len(values), affordable_rows(values.shape[1]))


@stage
def measured(run: Run) -> Measured:
    """As many of the fitted rows as can be fitted many times."""
    given, groups = chosen_features(run), replicate_codes(run)
    values, data = given.values, given.data
    if len(rows := affordable_positions(values)) < len(values):
        values, data, groups = values[rows], data.take(rows), None if groups is None else groups[rows]
    columns = {
        place: column
        for place, name in enumerate(given.features)
        if (column := data.by_name.get(name)) and column.kind == "number"
    }
    gaps = np.zeros(values.shape, dtype=bool)
    gaps[:, list(columns)] = np.isnan(data.matrix(list(columns.values())))
    return Measured(values, gaps if gaps.any() else None, groups)


def replicate_codes(run: Run) -> Ints | None:
    return chosen_features(run).data.group_codes() if kept_together(run) else None
