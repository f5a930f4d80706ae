"""The target and the folds of a streamed table, in a form that can be applied to any chunk."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError, SettingsError
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.maths.moments import Moments
from eigenlens_engine.methods.selection.candidates.features import taming_factors
from eigenlens_engine.methods.selection.candidates.summary import target_moments
from eigenlens_engine.prepare.stages import table
from eigenlens_engine.prepare.streamed.census import census, classes_of
from eigenlens_engine.prepare.streamed.preparation import Values
from eigenlens_engine.prepare.streamed.rows import stream_of, sum_over_rows
from eigenlens_engine.sources.streaming.passes import merged
from eigenlens_engine.stages import Run
from eigenlens_engine.validate.folds import Folds, Target

FoldMoments = dict[int, tuple[Moments, ...]]  # by fold: those of each class, or of the features and a numeric target


@dataclass(frozen=True, eq=False)
class Targets:
    name: str
    known: Floats | None = None  # the value or code of each class
    labels: tuple[str, ...] = ()
    factor: float = 1.0  # brings a numeric target to where it can be squared

    def of(self, data: Dataset) -> Target:
        return self.target(data.values(data.column(self.name)))

    def target(self, values: Floats) -> Target:
        codes = values * self.factor if self.known is None else np.searchsorted(self.known, values)
        return Target(self.name, codes, self.labels)


@dataclass(frozen=True, eq=False)
class Folding:
    count: int = 1
    by_row: Ints | None = None  # each row id's fold. Without it, rows or their groups are dealt by a hash
    group: str | None = None
    notices: tuple[Notice, ...] = ()

    def of(self, data: Dataset) -> Ints:
        if self.by_row is not None:
            return self.by_row[data.row_ids]
        keys = data.row_ids if self.group is None else _group_keys(data, self.group, by_text=True).view(np.int64)
        return (_scrambled(keys) % np.uint64(self.count)).astype(np.intp)


def targets_of(run: Run) -> Targets:
    data = table(run)
    column = data.required_target("This")
    if column.is_categorical:
        classes = classes_of(run)
        return Targets(column.name, classes.known, classes.labels(column))
    factors = taming_factors(np.fmax.reduce(np.abs(data.values(column)), keepdims=True))
    return Targets(column.name, factor=1.0 if factors is None else float(factors[0]))


def folding_of(run: Run, make: Callable[[Target, Ints | None], Folds], count: int, group: str | None = None) -> Folding:
    """The folds that `make` gives, as in memory, if there is room to list them. Otherwise `count` dealt ones."""
    stream, found = stream_of(run), census(run, True)
    if stream.n_rows > stream.budget.listed_rows:
        if count < 2:
            raise SettingsError(f"At least two folds are needed, not {count}.")
        dealt = "rows" if group is None else f"groups of “{group}”"
        text = f"With so many rows, the {dealt} are dealt into the {count} folds at random, not class by class."
        return Folding(count, None, group, (Notice("dealt-folds", text),))
    targets = targets_of(run)
    by_text = group is not None and stream.schema.is_crowded(table(run).column(group))
    listing = partial(_listed, targets.name, group, by_text)
    lists = sum_over_rows(run, found.sieve, listing, "Making the folds")
    row_ids, values, keys = np.concatenate(lists[0]), np.concatenate(lists[1]), np.concatenate(lists[2])
    folds = make(targets.target(values), None if group is None else np.unique(keys, return_inverse=True)[1])
    by_row = np.zeros(stream.n_rows, dtype=np.min_scalar_type(len(folds.splits)))
    for number, (_, test) in enumerate(folds.splits):
        by_row[row_ids[test]] = number
    return Folding(len(folds.splits), by_row, group, folds.notices)


def fold_moments(run: Run, values: Values, width: int, folding: Folding) -> FoldMoments:
    """Of the rows that have a target. A fold that got no row is left out."""
    targets = targets_of(run)
    stream_of(run).budget.check_moments(width, folding.count * max(len(targets.labels), 1))
    summarise = partial(_moments_by_fold, values, targets, folding)
    folds = sum_over_rows(run, census(run, True).sieve, summarise, "Computing covariances of all rows")
    if folding.count > 1 and len(folds) < 2:
        raise DataError("All rows fell into one fold, so none can be held out. Group by a column with more groups.")
    return dict(sorted(folds.items()))


def _moments_by_fold(values: Values, targets: Targets, folding: Folding, data: Dataset) -> FoldMoments:
    matrix, target = values(data), targets.of(data)
    if folding.count == 1:
        return {0: tuple(target_moments(matrix, target))}
    folds = folding.of(data)
    rows = {int(fold): np.flatnonzero(folds == fold) for fold in np.unique(folds)}
    return {fold: tuple(target_moments(matrix[own], target.take(own))) for fold, own in rows.items()}


def _listed(
    target: str, group: str | None, by_text: bool, data: Dataset
) -> tuple[list[Ints], list[Floats], list[Floats]]:
    keys = np.empty(0) if group is None else _group_keys(data, group, by_text)
    return [data.row_ids], [data.values(data.column(target)).copy()], [keys]


def _group_keys(data: Dataset, name: str, by_text: bool) -> Floats:
    """A number for each row's group that is the same in every chunk. A row with no value is a group of its own."""
    column = data.column(name)
    keys = data.values(column) + 0.0
    if by_text and column.kind != "number":
        keys = np.array([*(zlib.crc32(label.encode()) for label in column.labels), np.nan])[data.codes[:, column.slot]]
    return np.where(np.isnan(keys), 2.0**52 + data.row_ids, keys)


def _scrambled(keys: Ints) -> Ints:
    """Multiplying and shifting by turns lets every bit of a key bear on the low ones."""
    bits = keys.astype(np.uint64)
    for _ in range(3):
        bits = (bits ^ (bits >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return bits >> np.uint64(32)


def training_moments(folds: FoldMoments, held_out: int) -> tuple[Moments, ...]:
    with np.errstate(over="ignore", invalid="ignore"):
        return reduce(merged, (moments for fold, moments in folds.items() if fold != held_out))
