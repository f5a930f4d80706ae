"""How good predictions are. Rows lie along the first axis; each place on the further axes gets its own score."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.validate.folds import Target


def confusion(truth: Ints, named: Ints, n_classes: int) -> Ints:
    """True classes by predicted classes. Those of chunks and of folds add up."""
    return np.bincount(truth.astype(np.intp) * n_classes + named, minlength=n_classes**2).reshape(n_classes, -1)


def accuracy(truth: Ints, named: Ints) -> Floats:
    return np.asarray(np.mean(named.T == truth.T, axis=-1).T)


def balanced_accuracy(truth: Ints, named: Ints) -> Floats:
    """The mean share found of the classes that have rows."""
    return np.asarray(np.mean([accuracy(truth[truth == code], named[truth == code]) for code in np.unique(truth)], 0))


def auc(is_positive: Bools, margins: Floats) -> Floats:
    """The chance that a positive row lies above a negative one; a tie counts half."""

    def of_column(column: Floats) -> float:
        negatives, positives = np.sort(column[~is_positive]), np.sort(column[is_positive])
        below = np.searchsorted(negatives, positives, "left") + np.searchsorted(negatives, positives, "right")
        return float(below.mean() / (2 * len(negatives)))

    return np.apply_along_axis(of_column, 0, margins)


def rmse(truth: Floats, predicted: Floats) -> Floats:
    return np.asarray(np.sqrt(np.mean((predicted.T - truth.T) ** 2, axis=-1)).T)


def r2(truth: Floats, predicted: Floats, variance: float | None = None) -> Floats:
    """Against the variance of `truth`, unless that of a larger whole is given."""
    return np.asarray(1 - rmse(truth, predicted) ** 2 / (truth.var() if variance is None else variance))


def score(target: Target, rows: Ints, predicted: NDArray[Any]) -> Floats:
    """What models are compared by, on these rows of the target: balanced accuracy or R²."""
    truth = target.values[rows]
    return balanced_accuracy(truth, predicted) if target.is_class else r2(truth, predicted, target.values.var())
