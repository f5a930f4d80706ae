"""Learners, and their cross-validation on any rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.validate.crossing import InFold, held_out
from eigenlens_engine.validate.dealing import Folding
from eigenlens_engine.validate.folds import leave_one_out


class Model(Protocol):
    """Plain data, since it may be sent to a cluster."""

    def predict(self, data: Dataset) -> NDArray[Any]:
        """One entry for each unprepared row, along the first axis. It never reads their target."""


class Learner(Protocol):
    def fit(self, training: Rows[Dataset], progress: Progress) -> Model:
        """From unprepared rows, so that its steps, its selection and its tuning see no others. It must repeat."""


def learnt_in_fold(learner: Learner, data: Dataset) -> InFold[NDArray[Any]]:
    """For `held_out`, on any splits of a table in memory: repeated ones, or the inner ones that tune a learner."""
    return lambda training, test, progress: learner.fit(Rows(data.take(training)), progress).predict(data.take(test))


def cross_validate(learner: Learner, rows: Rows[Dataset], folding: Folding, progress: Progress = silent) -> Model:
    """A model of these very rows, which predicts each by a fit to the other folds."""
    homes = folding.of(rows.sample)
    if (homes == homes[0]).all():
        raise DataError("All rows fell into one fold, so none can be held out. Group by a column with more groups.")

    def at_once() -> Model:
        """Only the predictions are kept: there may be as many models as rows."""
        found = held_out(leave_one_out(len(homes), homes).splits, learnt_in_fold(learner, rows.sample), progress)
        return _Recorded(rows.sample.row_ids, found.predicted[np.argsort(found.rows)])

    def by_sums() -> Model:
        trainings = [rows.where(partial(folding.trains, fold)) for fold in range(folding.count)]
        return ByFold(folding, _fitted_in_step(learner, trainings, progress))

    return rows.solve(at_once=at_once, by_sums=by_sums)


@dataclass(frozen=True, eq=False)
class _Recorded:
    row_ids: Ints
    predicted: NDArray[Any]

    def predict(self, data: Dataset) -> NDArray[Any]:
        return self.predicted[np.searchsorted(self.row_ids, data.row_ids)]


@dataclass(frozen=True, eq=False)
class ByFold:
    folding: Folding
    models: dict[int, Model]

    def predict(self, data: Dataset) -> NDArray[Any]:
        homes = self.folding.of(data)
        parts = [self.models[fold].predict(data.take(np.flatnonzero(homes == fold))) for fold in np.unique(homes)]
        return np.concatenate(parts)[np.argsort(np.argsort(homes, kind="stable"))]


class _PassWanted(BaseException):
    """Stops a fit at a sum that has not been taken yet. Its argument is what to sum."""


def _fitted_in_step(learner: Learner, trainings: Sequence[Rows[Dataset]], progress: Progress) -> dict[int, Model]:
    """The folds share their passes over the file: each fit is started again, with the sums that it has asked for."""
    passes = trainings[0].passes
    assert passes is not None
    sums: dict[int, list[Any]] = {fold: [] for fold in range(len(trainings))}
    models: dict[int, Model] = {}
    while sums:
        wanted = {}
        for fold, known in sums.items():
            try:
                models[fold] = learner.fit(replace(trainings[fold], passes=partial(_replayed, iter(known))), progress)
            except _PassWanted as stop:
                wanted[fold] = stop.args[0]
        taken = passes(partial(_each_of, wanted), progress, "Cross-validating on all rows", False) if wanted else {}
        sums = {fold: [*sums[fold], taken[fold]] for fold in wanted}
    return models


def _replayed(known: Iterator[Any], part: Callable[[Dataset], Any], *_: object) -> Any:
    try:
        return next(known)
    except StopIteration:
        raise _PassWanted(part) from None


def _each_of(parts: dict[int, Callable[[Dataset], Any]], data: Dataset) -> dict[int, Any]:
    return {fold: part(data) for fold, part in parts.items()}
