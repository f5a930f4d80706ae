"""LDA and least squares for many subsets at once, from a summary of the training rows.

Both solve `scatter · coefficients = link`, with the scatter taken within the classes for LDA. So a candidate that is
added or removed costs an update, not a new fit.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.moments import Moments, chunk_rows
from eigenlens_engine.picking.candidates.features import Features, Layout
from eigenlens_engine.picking.candidates.summary import (
    Summary,
    suits_moments,
    summarise,
    summary_of_moments,
    target_moments,
)
from eigenlens_engine.validate.crossing import over_folds
from eigenlens_engine.validate.folds import Split, Target

# A share of each column's variance: too small to change a sound fit, enough to let copies and perfect separators in.
_RIDGE = 1e-10
_NEVER = -1e200  # the log prior of a class with no training row
_TIE_BREAK = 1e-12


@dataclass(frozen=True, eq=False)
class Fits:
    """Several models side by side, along the last axis. Each may have one column of its own beside the shared ones."""

    columns: Ints
    coefficients: Floats  # columns x outputs x models
    own_columns: Ints | None = None
    own_coefficients: Floats | None = None  # outputs x models


class LinearModel:
    def __init__(self, summary: Summary, equal_priors: bool = False) -> None:
        self.summary = summary
        self.count = summary.correlations.count
        self._link = summary.link.T
        self._rows: dict[int, Floats] = {}
        sizes = summary.class_sizes
        self._diagonal = (summary.correlations.scale > 0) - (0 if sizes is None else summary.explained) + _RIDGE
        self._log_priors = None
        if sizes is not None:
            known = np.zeros(len(sizes)) if equal_priors else np.log(np.maximum(sizes, 1) / self.count)
            self._log_priors = np.where(sizes > 0, known, _NEVER) - _TIE_BREAK * np.arange(len(sizes))

    def of_subsets(self, subsets: Ints) -> Fits:
        """One model for each row of columns, in which -1 is padding."""
        columns, places = np.unique(subsets, return_inverse=True)
        places, is_real = places.reshape(subsets.shape), subsets >= 0
        columns = np.maximum(columns, 0)
        scatter = self._scatter(columns)[:, columns][places[:, :, None], places[:, None, :]]
        if not is_real.all():
            scatter = np.where(is_real[:, :, None] & is_real[:, None, :], scatter, np.eye(subsets.shape[1]))
        solved = np.linalg.solve(scatter, self._link[subsets] * is_real[:, :, None])
        coefficients = np.zeros((len(columns), self._link.shape[1], len(subsets)))
        coefficients[places, :, np.arange(len(subsets))[:, None]] = solved
        return Fits(columns, coefficients)

    def adding(self, chosen: Ints, candidates: Ints) -> Fits:
        rows = self._scatter(chosen)
        cross, n_outputs = rows[:, candidates], self._link.shape[1]
        solved = np.linalg.solve(rows[:, chosen], np.hstack([self._link[chosen], cross]))
        base, slopes = solved[:, :n_outputs], solved[:, n_outputs:]
        unexplained = np.maximum(self._diagonal[candidates] - np.einsum("sm,sm->m", cross, slopes), _RIDGE)
        own = (self._link[candidates].T - base.T @ cross) / unexplained
        return Fits(chosen, base[:, :, None] - slopes[:, None, :] * own, candidates, own)

    def removing(self, chosen: Ints, places: Ints) -> Fits:
        n_outputs = self._link.shape[1]
        sides = np.hstack([self._link[chosen], np.eye(len(chosen))[:, places]])
        solved = np.linalg.solve(self._scatter(chosen)[:, chosen], sides)
        base, inverse = solved[:, :n_outputs], solved[:, n_outputs:]
        steps = base[places].T / inverse[places, np.arange(len(places))]
        return Fits(chosen, base[:, :, None] - inverse[:, None, :] * steps)

    def explained(self, fits: Fits) -> Floats:
        """By output and model: R² on the training rows, or a class's squared distance from the mean over the count."""
        shared = np.einsum("st,stm->tm", self._link[fits.columns], fits.coefficients)
        if fits.own_coefficients is None:
            return shared
        return shared + self._link[fits.own_columns].T * fits.own_coefficients

    def predictor(self, fits: Fits) -> Callable[[Floats], Floats]:
        """From rows less the training mean to rows x outputs x models: log odds, or the target less its mean."""
        scale, summary = self.summary.correlations.scale, self.summary
        if self._log_priors is None:
            gain, offsets = 1 / summary.target_scale if summary.target_scale else 0.0, None
        else:
            gain, offsets = self.count, self._log_priors[:, None] - self.count / 2 * self.explained(fits)
        n_shared, n_outputs, n_models = fits.coefficients.shape
        shared = fits.coefficients.reshape(n_shared, n_outputs * n_models) * (gain * scale[fits.columns, None])
        own = None if fits.own_coefficients is None else fits.own_coefficients * (gain * scale[fits.own_columns])

        def predict(centred: Floats) -> Floats:
            outputs = (centred[:, fits.columns] @ shared).reshape(len(centred), n_outputs, n_models)
            if own is not None:
                outputs += centred[:, None, fits.own_columns] * own
            if offsets is not None:
                outputs += offsets
            return outputs

        return predict

    def _scatter(self, columns: Ints) -> Floats:
        if new := list({column for column in columns.tolist() if column not in self._rows}):
            rows = self.summary.correlations.of_columns(np.array(new))
            if self.summary.class_sizes is not None:
                rows -= (self._link[new] * self.summary.class_sizes) @ self.summary.link
            rows[np.arange(len(new)), new] = self._diagonal[new]
            self._rows.update(zip(new, rows, strict=True))
        return np.array([self._rows[column] for column in columns.tolist()]).reshape(len(columns), len(self._link))


@dataclass(frozen=True, eq=False)
class LinearFold:
    model: LinearModel
    count: int  # of the held-out rows
    squares: float  # of their numeric target about its own mean
    # Their values less the training mean, in chunks, each with its classes or its target less the training mean.
    held_out: Callable[[], Iterator[tuple[Floats, NDArray[Any]]]]


def least_squares_fold(training: Moments, test: Moments, layout: Layout) -> LinearFold:
    """From moments alone, with the target as their last column: a few made-up rows have the same squared errors."""
    step = test.mean - training.mean
    scatter = test.scatter + test.count * np.outer(step, step)
    norms = np.sqrt(np.where(scatter.diagonal() > 0, scatter.diagonal(), 1))
    variances, axes = np.linalg.eigh(scatter / norms / norms[:, None])
    rows = (axes * np.sqrt(np.maximum(variances, 0))).T * norms
    model = LinearModel(summary_of_moments([training], layout))
    return LinearFold(model, test.count, test.scatter[-1, -1], lambda: iter([(rows[:, :-1], rows[:, -1])]))


def linear_folds(
    features: Features, target: Target, splits: Sequence[Split], progress: Progress = silent
) -> list[LinearFold]:
    values, layout = features.values, features.layout
    if not suits_moments(values, len(target.labels)):

        def from_rows(train: Ints, test: Ints, step: Progress) -> LinearFold:
            return _row_fold(summarise(features.take(train), target.take(train), step), values, target, test)

        return over_folds(splits, from_rows, progress)

    def moments(side: Literal[0, 1]) -> list[list[Moments]]:
        return over_folds(splits, lambda *fold: target_moments(values[fold[side]], target.take(fold[side])), progress)

    tests = moments(1)
    if _is_partition(splits, len(values)):
        others = (tests[:number] + tests[number + 1 :] for number in range(len(tests)))
        trainings = [[reduce(add, parts) for parts in zip(*rest, strict=True)] for rest in others]
    else:
        trainings = moments(0)
    if not target.is_class:
        return [least_squares_fold(train[0], test[0], layout) for train, test in zip(trainings, tests, strict=True)]
    return [
        _row_fold(summary_of_moments(training, layout), values, target, test)
        for training, (_, test) in zip(trainings, splits, strict=True)
    ]


def _is_partition(splits: Sequence[Split], n_rows: int) -> bool:
    """Whether each fold trains on exactly the test rows of the others."""
    groupings = [[test for _, test in splits], *splits]
    return len(splits) > 1 and all(
        (np.bincount(np.concatenate(parts), minlength=n_rows) == 1).all() for parts in groupings
    )


def _row_fold(summary: Summary, values: Floats, target: Target, test: Ints) -> LinearFold:
    truth = target.values[test] if target.is_class else target.values[test] - summary.target_mean
    step = chunk_rows(values.shape[1])

    def chunks() -> Iterator[tuple[Floats, NDArray[Any]]]:
        for start in range(0, len(test), step):
            yield values[test[start : start + step]] - summary.correlations.mean, truth[start : start + step]

    kept = list(chunks()) if len(test) <= step else None
    squares = float(((truth - truth.mean()) ** 2).sum())
    return LinearFold(LinearModel(summary), len(test), squares, lambda: iter(kept) if kept else chunks())
