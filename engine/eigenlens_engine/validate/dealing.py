"""Folds in a form that can be applied to any chunk of rows."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.validate.folds import Folds, Target
from eigenlens_engine.validate.targets import Targets


@dataclass(frozen=True, eq=False)
class Folding:
    count: int
    by_row: Ints | None = None  # each row id's fold. Without it, rows or their groups are dealt by a hash
    notices: tuple[Notice, ...] = ()

    def of(self, data: Dataset) -> Ints:
        if self.by_row is not None:
            return self.by_row[data.row_ids]
        keys = _group_keys(data, by_text=True).view(np.int64) if data.together else data.row_ids
        return (_scrambled(keys) % np.uint64(self.count)).astype(np.intp)

    def trains(self, fold: int, data: Dataset) -> Bools:
        return np.not_equal(self.of(data), fold)


def deal(
    rows: Rows[Dataset],
    targets: Targets,
    make: Callable[[Target, Ints | None], Folds],
    count: int,
    progress: Progress = silent,
) -> Folding:
    """The folds that `make` gives for the target and the groups, if there is room to list them. Else `count` dealt."""
    together = rows.sample.together
    if rows.count(progress) > rows.room.listed_rows:
        if count < 2:
            raise SettingsError(f"At least two folds are needed, not {count}.")
        dealt = f"groups of “{together.name}”" if together else "rows"
        text = f"With so many rows, the {dealt} are dealt into the {count} folds at random, not class by class."
        return Folding(count, None, (Notice("dealt-folds", text),))
    listing = partial(_listed, targets, bool(together and together.name in rows.unlisted))
    row_ids, values, keys = map(np.concatenate, rows.sum(listing, progress, "Making the folds"))
    groups = np.unique(keys, return_inverse=True)[1] if together else None
    folds = make(Target(targets.name, values, targets.labels), groups)
    by_row = np.zeros(row_ids.max() + 1, dtype=np.min_scalar_type(len(folds.splits)))
    for number, (_, test) in enumerate(folds.splits):
        by_row[row_ids[test]] = number
    return Folding(len(folds.splits), by_row, folds.notices)


def _listed(targets: Targets, by_text: bool, data: Dataset) -> tuple[list[NDArray[Any]], ...]:
    return [data.row_ids], [targets.of(data).values.copy()], [_group_keys(data, by_text)]


def _group_keys(data: Dataset, by_text: bool) -> Floats:
    """A number for each row's group that is the same in every chunk. A row with no value is a group of its own."""
    if (together := data.together) is None:
        return np.empty(0)
    is_number = not together.by_row_id and data.column(together.name).kind == "number"
    if is_number and not together.mark:
        keys = data.values(data.column(together.name)) + 0.0
    else:
        groups = data.replicates()
        assert groups is not None
        known = [zlib.crc32(one.encode()) if by_text or is_number else code for code, one in enumerate(groups.labels)]
        keys = np.array([*known, np.nan])[groups.codes]
    return np.where(np.isnan(keys), 2.0**52 + data.row_ids, keys)


def _scrambled(keys: Ints) -> Ints:
    """Multiplying and shifting by turns lets every bit of a key bear on the low ones."""
    bits = keys.astype(np.uint64)
    for _ in range(3):
        bits = (bits ^ (bits >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return bits >> np.uint64(32)
