"""How a search judges a subset of the features. Within the search, a higher score is always better."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from math import lgamma, log
from typing import Literal

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.picking.candidates.features import Layout
from eigenlens_engine.picking.candidates.problem import Problem
from eigenlens_engine.picking.candidates.summary import Summary
from eigenlens_engine.picking.filters.information import bin_target, entropy
from eigenlens_engine.picking.wrappers.estimators import predictions
from eigenlens_engine.picking.wrappers.linear import Fits, LinearFold, LinearModel
from eigenlens_engine.settings.selection import Estimator
from eigenlens_engine.validate.crossing import over_folds
from eigenlens_engine.validate.folds import Split
from eigenlens_engine.validate.scores import accuracy, r2

Loss = Literal["error", "bits"]

_OUTPUTS_AT_ONCE = 2**17
_COEFFICIENTS_AT_ONCE = 2**20
_MOST_NATS = 36.0  # one row's loss stops at a probability of machine epsilon, as in scikit-learn
_LEAST_UNEXPLAINED = 1e-9
_SHUFFLES = 3
_SEARCHING = "Scoring subsets"


class Criterion(ABC):
    @abstractmethod
    def scores(self, subsets: Ints, progress: Progress = silent) -> Floats:
        """One for each row of features."""

    def adding(self, chosen: Ints, candidates: Ints, progress: Progress = silent) -> Floats:
        return self.scores(np.column_stack([np.tile(chosen, (len(candidates), 1)), candidates]), progress)

    def removing(self, chosen: Ints, places: Ints, progress: Progress = silent) -> Floats:
        return self.scores(np.array([np.delete(chosen, place) for place in places]), progress)


class LinearCriterion(Criterion):
    """LDA or least squares: the mean over the folds of the accuracy or R², or of the negated bits a row."""

    def __init__(self, folds: Sequence[LinearFold], layout: Layout, loss: Loss = "error") -> None:
        self._folds, self._layout, self._loss = folds, layout, loss
        self._n_outputs = len(folds[0].model.summary.link)

    def scores(self, subsets: Ints, progress: Progress = silent) -> Floats:
        columns = self._layout.padded_columns(subsets)
        size = columns.shape[1] * max(columns.shape[1], self._n_outputs)
        return self._in_batches(lambda model, batch: model.of_subsets(batch), columns, size, progress)

    def adding(self, chosen: Ints, candidates: Ints, progress: Progress = silent) -> Floats:
        columns = self._layout.columns(chosen)
        size = (len(columns) + 1) * self._n_outputs
        is_wide = self._layout.widths[candidates] > 1
        starts = self._layout.starts[candidates]
        scores = self._in_batches(lambda model, batch: model.adding(columns, batch), starts, size, progress)
        if is_wide.any():
            scores[is_wide] = super().adding(chosen, candidates[is_wide], progress)
        return scores

    def removing(self, chosen: Ints, places: Ints, progress: Progress = silent) -> Floats:
        columns, own = self._layout.columns(chosen), Layout(self._layout.widths[chosen])
        size = len(columns) * self._n_outputs
        is_wide = own.widths[places] > 1
        scores = self._in_batches(lambda model, at: model.removing(columns, at), own.starts[places], size, progress)
        if is_wide.any():
            scores[is_wide] = super().removing(chosen, places[is_wide], progress)
        return scores

    def _in_batches(
        self, fit: Callable[[LinearModel, Ints], Fits], items: Ints, size: int, progress: Progress
    ) -> Floats:
        step = max(_COEFFICIENTS_AT_ONCE // size, 1)
        scores = np.empty((len(items), len(self._folds)))
        for start in range(0, len(items), step):
            for number, fold in enumerate(self._folds):
                share = (start + min(step, len(items) - start) * number / len(self._folds)) / len(items)
                fits = fit(fold.model, items[start : start + step])
                scores[start : start + step, number] = self._fold_scores(fold, fits, share, progress)
        return scores.mean(axis=1)

    def _fold_scores(self, fold: LinearFold, fits: Fits, share: float, progress: Progress) -> Floats:
        model, summary = fold.model, fold.model.summary
        is_class = summary.class_sizes is not None
        add_up = _squared_errors if not is_class else _hits if self._loss == "error" else _nats
        predict, n_models = model.predictor(fits), fits.coefficients.shape[2]
        step = max(_OUTPUTS_AT_ONCE // (self._n_outputs * n_models), 16)
        total = np.zeros(n_models)
        for centred, truth in fold.held_out():
            for start in range(0, len(truth), step):
                progress(share, _SEARCHING)
                total += add_up(predict(centred[start : start + step]), truth[start : start + step])
        if is_class:
            return total / fold.count if self._loss == "error" else -total / fold.count / log(2)
        variance = summary.target_scale**-2 / model.count if summary.target_scale else 1.0
        if self._loss == "error":
            return 1 - total / (fold.squares or variance * fold.count)
        # Of a normal density, with the target in standard deviations so that its unit does not matter.
        unexplained = np.maximum(1 - model.explained(fits)[0], _LEAST_UNEXPLAINED)
        return -(np.log(2 * np.pi * unexplained) + total / fold.count / variance / unexplained) / (2 * log(2))


def _squared_errors(outputs: Floats, truth: Floats) -> Floats:
    errors = outputs[:, 0] - truth[:, None]
    return np.einsum("nm,nm->m", errors, errors)


def _hits(outputs: Floats, truth: Ints) -> Floats:
    if outputs.shape[1] == 2:
        return ((outputs[:, 1] > outputs[:, 0]) == (truth == 1)[:, None]).sum(axis=0)
    return (outputs[np.arange(len(truth)), truth] >= outputs.max(axis=1)).sum(axis=0)


def _nats(outputs: Floats, truth: Ints) -> Floats:
    outputs -= outputs.max(axis=1, keepdims=True)
    losses = np.log(np.exp(outputs).sum(axis=1)) - outputs[np.arange(len(truth)), truth]
    return np.minimum(losses, _MOST_NATS).sum(axis=0)


class DescriptionLength(Criterion):
    """The bits that name the subset, state its coefficients and then send the target; negated."""

    def __init__(self, bits_a_row: Criterion, summary: Summary, n_candidates: int) -> None:
        self._data, self._count, self._n_candidates = bits_a_row, summary.correlations.count, n_candidates
        self._bits = summary.correlations.degrees * summary.target_degrees * np.log2(self._count) / 2

    def scores(self, subsets: Ints, progress: Progress = silent) -> Floats:
        return self._total(self._data.scores(subsets, progress), self._bits[subsets].sum(axis=1), subsets.shape[1])

    def adding(self, chosen: Ints, candidates: Ints, progress: Progress = silent) -> Floats:
        bits = self._bits[chosen].sum() + self._bits[candidates]
        return self._total(self._data.adding(chosen, candidates, progress), bits, len(chosen) + 1)

    def removing(self, chosen: Ints, places: Ints, progress: Progress = silent) -> Floats:
        bits = self._bits[chosen].sum() - self._bits[chosen[places]]
        return self._total(self._data.removing(chosen, places, progress), bits, len(chosen) - 1)

    def _total(self, data_scores: Floats, coefficient_bits: Floats, size: int) -> Floats:
        naming = lgamma(self._n_candidates + 1) - lgamma(size + 1) - lgamma(self._n_candidates - size + 1)
        return data_scores * self._count - coefficient_bits - naming / log(2)


class OneByOne(Criterion):
    """A criterion with no short cut."""

    def scores(self, subsets: Ints, progress: Progress = silent) -> Floats:
        scores = np.empty(len(subsets))
        for number, subset in enumerate(subsets):
            progress(number / len(subsets), _SEARCHING)
            scores[number] = self._score(np.sort(subset))
        return scores

    @abstractmethod
    def _score(self, subset: Ints) -> float: ...


class EstimatorCriterion(OneByOne):
    def __init__(self, problem: Problem, estimator: Estimator, splits: Sequence[Split]) -> None:
        self._problem, self._estimator, self._splits = problem, estimator, splits

    def _score(self, subset: Ints) -> float:
        values, target = self._problem.features.only(subset).values, self._problem.target

        def score(train: Ints, test: Ints, _: Progress) -> Floats:
            outputs = predictions(self._estimator, values[train], target.take(train), values[test], balanced=False)
            truth = target.values[test]
            if target.is_class:
                return accuracy(truth, outputs.argmax(axis=1))
            return r2(truth, outputs[:, 0], truth.var() or target.values.var())

        return float(np.mean(over_folds(self._splits, score)))


class JointInformation(OneByOne):
    """The bits that the binned subset shares with the target, less what it shares with shuffled targets.

    Uncorrected, any subset large enough to give each row its own cell would look perfect.
    """

    def __init__(self, problem: Problem, progress: Progress = silent) -> None:
        self._binned = problem.binned(progress)
        truth, random = bin_target(problem.target).astype(np.intp), np.random.default_rng(0)
        self._targets = [truth, *(random.permutation(truth) for _ in range(_SHUFFLES))]

    def _score(self, subset: Ints) -> float:
        n_rows, n_levels = len(self._targets[0]), self._binned.n_levels
        cells = np.zeros(n_rows, dtype=np.intp)
        for feature in subset:
            cells = cells * n_levels + self._binned.codes[feature]
            if cells.max() >= n_rows:
                cells = np.unique(cells, return_inverse=True)[1]
        cells *= self._targets[0].max() + 1
        real, *shuffled = (float(entropy(np.bincount(cells + truth), n_rows)) for truth in self._targets)
        return round(float(np.mean(shuffled)) - real, 12)
