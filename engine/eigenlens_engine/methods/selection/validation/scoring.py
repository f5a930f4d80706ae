"""Train on one fold's training rows, and score its test rows: balanced accuracy or R², and AUC for two classes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.methods.selection.candidates.features import Features
from eigenlens_engine.methods.selection.candidates.problem import Problem
from eigenlens_engine.methods.selection.wrappers.estimators import predictions
from eigenlens_engine.methods.selection.wrappers.linear import LinearModel
from eigenlens_engine.methods.selection.wrappers.plan import sampled_rows
from eigenlens_engine.methods.selection.wrappers.search import Subset
from eigenlens_engine.settings.selection import Estimator
from eigenlens_engine.validate.folds import Target

MOST_TRAINING_ROWS = 10_000  # for any estimator but the linear one
_CELLS_AT_ONCE = 2**21


@dataclass(frozen=True, eq=False)
class Tally:
    """One fold's result for each subset, along the last axis."""

    sums: Floats  # the hits in each class, or one row of squared errors
    sizes: Floats  # the test rows behind each row of `sums`
    auc: Floats | None


def tally(
    estimator: Estimator,
    training: Problem,
    test: Problem,
    subsets: Sequence[Subset],
    progress: Progress = silent,
) -> Tally:
    truth = test.target.values
    if estimator == "linear":
        guesses = _linear_guesses(training, test.features, subsets, progress)
    else:
        guesses = _estimator_guesses(estimator, training, test.features, subsets, progress)
    n_classes = len(test.target.labels)
    if not n_classes:
        return Tally(((guesses - truth[:, None]) ** 2).sum(axis=0)[None], np.array([float(len(truth))]), None)
    hits = ((guesses > 0) if n_classes == 2 else guesses) == truth[:, None]
    sums = np.array([np.bincount(truth, column, n_classes) for column in hits.T], dtype=np.float64).T
    sizes = test.target.class_sizes.astype(np.float64)
    has_auc = n_classes == 2 and sizes.all()
    return Tally(sums, sizes, np.array([auc(column, truth == 1) for column in guesses.T]) if has_auc else None)


def score(tallies: Sequence[Tally], target: Target) -> Floats:
    """Of these folds' predictions taken together. R² is against the variance of the whole target."""
    sums, sizes = np.sum([one.sums for one in tallies], axis=0), np.sum([one.sizes for one in tallies], axis=0)
    means = (sums[sizes > 0] / sizes[sizes > 0, None]).mean(axis=0)
    return means if target.is_class else 1 - means / target.values.var()


def auc(margins: Floats, is_positive: Bools) -> float:
    """The chance that a positive row lies above a negative one; a tie counts half."""
    negatives, positives = np.sort(margins[~is_positive]), np.sort(margins[is_positive])
    below = np.searchsorted(negatives, positives, "left") + np.searchsorted(negatives, positives, "right")
    return float(below.mean() / (2 * len(negatives)))


def _guesses(outputs: Floats) -> Floats:
    """From outputs along axis 1: the number, or the margin for the second of two classes, or the best class."""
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
            guesses[start : start + n_rows, first : first + step] = _guesses(outputs)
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
            guesses[subset] = _guesses(predictions(estimator, known, target, new, balanced=True))
    return np.column_stack([guesses[subset] for subset in subsets])
