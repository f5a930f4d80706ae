"""Predictions for rows that the model has not seen, and what they are worth."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.methods.predict.nesting import softmax
from eigenlens_engine.validate.folds import Target
from eigenlens_engine.validate.roc import auc_with_interval
from eigenlens_engine.validate.scores import auc, balanced_accuracy


@dataclass(frozen=True, eq=False)
class Scored:
    data: Dataset
    target: Target
    responses: Floats
    outputs: Floats  # repeats by rows by outputs; for classes, the logarithms of probabilities but for a constant
    groups: Ints | None
    scheme: str  # "5-fold cross-validation"
    level: Floats  # the mean responses of the fitted rows
    widening: float = 1  # of a standard error that takes the rows as independent

    @cached_property
    def by_repeat(self) -> Floats:
        """Balanced accuracy, or Q²."""
        if self.target.is_class:
            return balanced_accuracy(self.target.values, self.outputs.argmax(axis=-1).T)
        return 1 - (self.squares / self._variance).mean(axis=1)

    @property
    def score(self) -> float:
        return float(self.by_repeat.mean())

    @cached_property
    def typical(self) -> Floats:
        """The outputs of the repeat that is drawn: the one nearest to the mean score."""
        return self.outputs[np.argmin(np.abs(self.by_repeat - self.score))]

    @property
    def probabilities(self) -> Floats:
        return softmax(self.typical)

    @cached_property
    def squares(self) -> Floats:
        """The mean squared errors, as repeats by targets."""
        return ((self.outputs - self.responses) ** 2).mean(axis=1)

    @property
    def rmse(self) -> Floats:
        return np.sqrt(self.squares.mean(axis=0))

    @property
    def q2(self) -> Floats:
        return 1 - self.rmse**2 / self._variance

    @property
    def bias(self) -> Floats:
        return (self.outputs - self.responses).mean(axis=(0, 1))

    @property
    def _variance(self) -> Floats:
        """About the fitted mean, which is what one would predict without a model."""
        return np.maximum(((self.responses - self.level) ** 2).mean(axis=0), 1e-300)

    def auc(self, code: int | None = None) -> tuple[float, float, float] | None:
        """With its interval: that of one class against the rest, or the mean of all. None if a side has no rows."""
        present = np.flatnonzero(self.target.class_sizes)
        if len(present) < 2 or (code is not None and code not in present):
            return None
        codes = present if code is None else np.array([code])
        return auc_with_interval(
            self.responses[:, codes] > 0, log_odds(self.outputs)[..., codes], self.groups, self.widening
        )

    @property
    def row_losses(self) -> Floats:
        """Each row's part in what the score falls short of 1."""
        if self.target.is_class:
            sizes, truth = self.target.class_sizes, self.target.values
            return (self.outputs.argmax(axis=-1) != truth).mean(axis=0) / sizes[truth] / np.count_nonzero(sizes)
        return ((self.outputs - self.responses) ** 2 / self._variance).mean(axis=(0, 2)) / len(self.responses)


def log_odds(outputs: Floats) -> Floats:
    """They keep the order of rows whose probabilities have all been rounded to 1."""
    rests = [np.logaddexp.reduce(np.delete(outputs, code, -1), axis=-1) for code in range(outputs.shape[-1])]
    return outputs - np.stack(rests, axis=-1)


def evidence(responses: Floats, outputs: Floats, is_class: bool) -> Floats:
    """What the permutation test compares, for each shuffle: Q², or the mean AUC, which ties less than an accuracy."""
    if not is_class:
        variance = np.maximum(responses.var(axis=0), 1e-300)
        return 1 - (((outputs - responses) ** 2).mean(axis=0) / variance).mean(axis=-1)
    odds, codes = log_odds(outputs), np.flatnonzero(responses[:, 0].any(axis=0))
    codes = codes[len(codes) == 2 :]
    by_shuffle = zip(responses.transpose(1, 2, 0) > 0, odds.transpose(1, 2, 0), strict=True)
    return np.array([np.mean([auc(sides[code], own[code]) for code in codes]) for sides, own in by_shuffle])


def sharpness_of(outputs: Floats, responses: Floats) -> float:
    """The factor that makes probabilities of held-out outputs. It changes neither their order nor the class named.

    As in Platt's scaling, the classes are softened, so that a few rows that are all right do not claim certainty.
    """
    sizes, n_classes = responses @ responses.sum(axis=0), responses.shape[1]
    own = ((sizes + 1) / (sizes + 2))[:, None]
    wanted = (outputs * np.where(responses > 0, own, (1 - own) / (n_classes - 1))).sum()
    low, high = 1e-3, 1e3
    for _ in range(24):
        middle = (low * high) ** 0.5
        low, high = (middle, high) if (softmax(middle * outputs) * outputs).sum() < wanted else (low, middle)
    return float(low)
