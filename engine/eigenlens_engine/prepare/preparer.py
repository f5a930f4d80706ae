"""Preparation that is learnt from some rows and can be applied to others."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.arrays import Floats
from eigenlens_engine.dataset import Dataset
from eigenlens_engine.errors import DataError
from eigenlens_engine.notices import Notice, counted, listed
from eigenlens_engine.prepare.settings import Preparation
from eigenlens_engine.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Preparer:
    features: tuple[str, ...]
    units: tuple[str, ...]
    fill: Floats
    notices: tuple[Notice, ...]

    def transform(self, data: Dataset) -> Floats:
        """One finite row for each row of `data`, whose columns are matched by name."""
        values = data.matrix([data.column(name) for name in self.features])
        gaps = np.isnan(values)
        return np.where(gaps, self.fill, values) if gaps.any() else values


def fit_preparer(data: Dataset, settings: Preparation, progress: Progress = silent) -> Preparer:
    """Learn the preparation from these rows alone. Validation calls it with each fold's training rows."""
    columns = [column for column in data.features if column.kind == "number"]
    if data.n_samples < 2:
        raise DataError("At least two rows are needed.")
    values = data.matrix(columns)
    varies = np.fmax.reduce(values, axis=0) > np.fmin.reduce(values, axis=0)
    if not varies.any():
        raise DataError("No numeric feature varies. Check the roles on the Data tab.")
    notices = []
    if constant := [column.name for column, kept in zip(columns, varies, strict=True) if not kept]:
        text = f"{counted(len(constant), 'constant column')} left out: {listed(constant)}."
        notices.append(Notice("constant-columns", text))
    columns = [column for column, kept in zip(columns, varies, strict=True) if kept]
    values = data.matrix(columns)
    if n_missing := int(np.isnan(values).sum()):
        text = f"{counted(n_missing, 'missing value')} filled with the column's mean."
        notices.append(Notice("missing-filled", text, "warning"))
    names, units = tuple(column.name for column in columns), tuple(column.unit for column in columns)
    return Preparer(names, units, np.nanmean(values, axis=0), tuple(notices))
