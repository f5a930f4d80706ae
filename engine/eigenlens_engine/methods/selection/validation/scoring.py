"""A model for each subset of features, trained on a fold's training rows and asked about its test rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.sampling import sampled_rows
from eigenlens_engine.picking.candidates.features import Features
from eigenlens_engine.picking.candidates.problem import Problem
from eigenlens_engine.picking.wrappers.estimators import predictions
from eigenlens_engine.picking.wrappers.linear import LinearModel
from eigenlens_engine.picking.wrappers.search import Subset
from eigenlens_engine.settings.selection import Estimator
from eigenlens_engine.validate.folds import Target

MOST_TRAINING_ROWS = 10_000  # for any estimator but the linear one
_CELLS_AT_ONCE = 2**21


def guess(
    estimator: Estimator, training: Problem, test: Features, subsets: Sequence[Subset], progress: Progress = silent
) -> Floats:
    """Test rows by subsets: an amount, the best class, or the margin for the second of two classes."""
    if estimator == "linear":
        return _linear_guesses(training, test, subsets, progress)
    return _estimator_guesses(estimator, training, test, subsets, progress)


def named(guessed: Floats, target: Target) -> NDArray[Any]:
    """Those guesses as predictions."""
    return (guessed > 0 if len(target.labels) == 2 else guessed).astype(np.int16) if target.is_class else guessed


def _read_off(outputs: Floats) -> Floats:
    """The outputs lie along axis 1."""
    if outputs.shape[1] > 2:
        return outputs.argmax(axis=1)
    return outputs[:, 1] - outputs[:, 0] if outputs.shape[1] == 2 else outputs[:, 0]


def _linear_guesses(training: Problem, test: Features, subsets: Sequence[Subset], progress: Progress) -> Floats:
    used = np.array(sorted(set().union(*subsets)) or [0])
    features, values = training.features.only(used), test.only(used).values
    summary = Problem(features, training.target).summary(progress)
    model = LinearModel(summary, equal_priors=True)
    columns = features.layout.padded_columns([np.searchsorted(used, subset).tolist() for subset in subsets])
    guesses = np.empty((len(values), len(subsets)))
    step = max(_CELLS_AT_ONCE // max(columns.shape[1], 1) ** 2, 1)
    n_rows = max(_CELLS_AT_ONCE // (len(summary.link) * len(subsets)), 1)
    for first in range(0, len(subsets), step):
        predict = model.predictor(model.of_subsets(columns[first : first + step]))
        for start in range(0, len(values), n_rows):
            progress(first / len(subsets), "Predicting")
            outputs = predict(values[start : start + n_rows] - summary.correlations.mean)
            guesses[start : start + n_rows, first : first + step] = _read_off(outputs)
    return guesses + summary.target_mean


def _estimator_guesses(
    estimator: Estimator, training: Problem, test: Features, subsets: Sequence[Subset], progress: Progress
) -> Floats:
    rows = sampled_rows(len(training.target.values), MOST_TRAINING_ROWS)
    target, guesses = training.target.take(rows), {}
    for number, subset in enumerate(subsets):
        progress(number / len(subsets), "Predicting")
        if subset not in guesses:
            known, new = training.features.only(subset).values[rows], test.only(subset).values
            if not subset:
                known, new = np.zeros((len(known), 1)), np.zeros((len(new), 1))
            guesses[subset] = _read_off(predictions(estimator, known, target, new, balanced=True))
    return np.column_stack([guesses[subset] for subset in subsets])
