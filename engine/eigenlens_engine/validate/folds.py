"""The target that a method has to predict, and the folds on which the prediction is scored."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError, LimitError, SettingsError
from eigenlens_engine.core.notices import Notice, counted, listed

MOST_CLASSES = 1000

Split = tuple[Ints, Ints]  # the positions of the training rows and of the test rows


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    values: NDArray[Any]  # numbers, or class codes from 0; none is missing
    labels: tuple[str, ...] = ()  # empty for a numeric target

    @property
    def is_class(self) -> bool:
        return bool(self.labels)

    @property
    def class_sizes(self) -> Ints:
        return np.bincount(self.values, minlength=len(self.labels))

    def take(self, rows: Ints) -> "Target":
        return replace(self, values=self.values[rows])

    def checked(self) -> "Target":
        """This target, if there is something to learn from it."""
        if len(self.values) < 3:
            raise DataError(f"At least three rows with a value of “{self.name}” are needed, not {len(self.values)}.")
        if self.values.min() == self.values.max():
            only = f"has only the class “{self.labels[0]}”" if self.is_class else "has the same value in every row"
            raise DataError(f"The target “{self.name}” {only}, so there is nothing to predict. Choose another target.")
        if len(self.labels) == len(self.values):
            raise DataError(f"Every row has its own “{self.name}”, so it is an id, not a class. Choose another target.")
        if len(self.labels) > MOST_CLASSES:
            raise LimitError(f"“{self.name}” has {len(self.labels):,} classes; the limit is {MOST_CLASSES:,}.")
        return self


@dataclass(frozen=True, eq=False)
class Labelled:
    """The rows that have a target."""

    data: Dataset
    target: Target
    rows: Ints  # their positions in the table that they came from
    notices: tuple[Notice, ...]


@dataclass(frozen=True, eq=False)
class Folds:
    splits: tuple[Split, ...]
    notices: tuple[Notice, ...] = ()


def labelled_rows(data: Dataset, purpose: str) -> Labelled:
    """`purpose` starts the sentence that asks for a target, as in "Feature selection"."""
    column = data.required_target(purpose)
    rows = np.flatnonzero(~np.isnan(data.values(column)))
    notices = []
    if n_without := data.n_samples - len(rows):
        text = f"{counted(n_without, data.row_noun)} with no “{column.name}” left out."
        notices.append(Notice("no-target-value", text, "warning"))
        data = data.take(rows)
    if column.is_categorical:
        classes = data.groups(column).present()
        target = Target(column.name, classes.codes, tuple(classes.labels))
    else:
        target = Target(column.name, data.values(column))
    return Labelled(data, target.checked(), rows, tuple(notices))


def group_codes(data: Dataset, name: str) -> Ints:
    """The groups that a column puts the rows in. A row with no value is a group of its own."""
    groups = data.groups(data.column(name))
    return np.where(groups.codes < 0, len(groups.labels) + np.arange(data.n_samples), groups.codes)


def make_folds(target: Target, count: int, groups: Ints | None = None, seed: int | None = 0) -> Folds:
    """scikit-learn's folds: stratified for a class, and never splitting a group. No seed keeps the rows' order."""
    if count < 2:
        raise SettingsError(f"At least two folds are needed, not {count}.")
    limits = [(len(target.values), "there are only {} rows")]
    if groups is not None:
        limits.append((len(np.unique(groups)), "there are only {} groups"))
    if target.is_class:
        limits.append((int(target.class_sizes.max()), "the largest class has only {} rows"))
    most, reason = min(limits)
    if most < 2:
        cause = "All rows are in one group" if groups is not None else "There are too few rows"
        raise DataError(f"{cause}, so none can be held out for testing. Add rows, or group by another column.")
    notices = []
    if most < count:
        notices.append(Notice("fewer-folds", f"{most} folds instead of {count}: {reason.format(most)}."))
        count = most
    notices += _small_classes(target, count, groups)

    if groups is not None:
        return Folds(_grouped_splits(target, count, groups, seed), tuple(notices))
    homes = _homes(target, count, None if seed is None else np.random.RandomState(seed))
    splits = ((np.flatnonzero(homes != fold), np.flatnonzero(homes == fold)) for fold in range(count))
    return Folds(tuple(splits), tuple(notices))


def _homes(target: Target, count: int, random: np.random.RandomState | None) -> Ints:
    """The fold that tests each row, as in `KFold` or `StratifiedKFold`.

    Importing scikit-learn for this would take several times as long as a whole validation.
    """
    n_rows = len(target.values)
    dealt, homes = np.arange(n_rows) % count, np.empty(n_rows, dtype=np.intp)
    if not target.is_class:
        homes[np.arange(n_rows) if random is None else random.permutation(n_rows)] = np.sort(dealt)
        return homes
    for first in np.sort(np.unique(target.values, return_index=True)[1]):
        members = np.flatnonzero(target.values == target.values[first])
        hand, dealt = np.sort(dealt[: len(members)]), dealt[len(members) :]
        homes[members] = hand if random is None else random.permutation(hand)
    return homes


def _grouped_splits(target: Target, count: int, groups: Ints, seed: int | None) -> tuple[Split, ...]:
    from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

    shuffling = {"shuffle": seed is not None, "random_state": seed}
    splitter = StratifiedGroupKFold(count, **shuffling) if target.is_class else GroupKFold(count)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about small classes, which the notice names
        return tuple(split for split in splitter.split(target.values, target.values, groups) if all(map(len, split)))


def _small_classes(target: Target, count: int, groups: Ints | None) -> list[Notice]:
    if not target.is_class:
        return []
    unit, sizes = "row", target.class_sizes
    if groups is not None:
        unit, sizes = "group", np.bincount(np.unique([target.values, groups], axis=1)[0], minlength=len(sizes))
    small = [
        f"{label} ({counted(size, unit)})" for label, size in zip(target.labels, sizes, strict=True) if 0 < size < count
    ]
    if not small:
        return []
    text = (
        f"{counted(len(small), 'class', 'classes')} too small to be tested in each of {count} folds: {listed(small)}. "
        "The score is uncertain; use fewer folds, or exclude those rows."
    )
    return [Notice("small-classes", text, "warning")]
