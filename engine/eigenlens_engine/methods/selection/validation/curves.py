"""Scores that can be believed: preparation and selection are both repeated on each fold's training rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.progress import Progress, silent, within
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.maths.columns import varying
from eigenlens_engine.methods.selection.validation.scoring import guess, named
from eigenlens_engine.picking.candidates.coding import fit_coding
from eigenlens_engine.picking.candidates.features import Features
from eigenlens_engine.picking.candidates.problem import Problem
from eigenlens_engine.picking.filters.significance import LEVEL
from eigenlens_engine.picking.plans import Plan, pick
from eigenlens_engine.settings.preparation import Preparation
from eigenlens_engine.settings.selection import Estimator
from eigenlens_engine.validate.chance import LUCKY_ERRORS, PermutationTest, chance, shuffles
from eigenlens_engine.validate.crossing import held_out
from eigenlens_engine.validate.folds import Folds, Target
from eigenlens_engine.validate.scores import auc, score

Names = tuple[str, ...]

_NEGLIGIBLE = 0.01
_TARGET_CELLS = 2**22  # of the shuffled targets that share the preparation of each fold


@dataclass(frozen=True, eq=False)
class Design:
    """What every validated method has in common."""

    data: Dataset  # unprepared
    target: Target
    preparation: Preparation
    forced_out: Names
    folds: Folds
    estimator: Estimator
    fixed: Problem | None = None  # the candidates, if their preparation learns nothing and so is that of every fold

    @property
    def n_folds(self) -> int:
        """Of one repeat."""
        return -(-len(self.folds.splits) // self.folds.repeats)

    @property
    def once(self) -> "Design":
        """With the first repeat alone, for work that is long already."""
        return replace(self, folds=replace(self.folds, splits=self.folds.splits[: self.n_folds], repeats=1))

    def fitted(self, train: Ints, test: Ints, progress: Progress) -> tuple[Problem, Features]:
        """A fold's training rows, and its test rows prepared as those were."""
        if self.fixed and varying((training := self.fixed.take(train)).features.values).all():
            return training, self.fixed.features.take(test)
        rows = self.data.take(train)
        try:
            coding, features = fit_coding(Rows(rows), self.preparation, within(progress, 0, 0.05))
            training = Problem(features, self.target.take(train), rows.group_codes()).without(self.forced_out)
        except DataError as error:
            raise DataError(f"The training rows of a fold are too few to go on. {error}") from error
        unseen = Problem(coding.features(self.data.take(test), within(progress, 0.05, 0.1)), self.target.take(test))
        return training, unseen.without(self.forced_out).features


@dataclass(frozen=True, eq=False)
class Curve:
    """By number of features, from 1."""

    scores: Floats
    by_fold: Floats
    auc: Floats | None  # the mean over the folds that hold both classes

    @property
    def spread(self) -> Floats:
        return self.by_fold.std(axis=0, ddof=1)


@dataclass(frozen=True, eq=False)
class Validation:
    honest: Curve
    leaky: Floats
    baseline: float
    chance_error: float  # the standard error of a guesser's score
    found: Ints | None  # the rows of each class that were named rightly, by number of features
    fold_picks: tuple[tuple[Names, ...], ...]  # by fold, then by number of features
    repeats: int = 1

    @property
    def depth(self) -> int:
        return len(self.honest.scores)

    @property
    def standard_errors(self) -> Floats:
        """Repeats steady the estimate, but test no new row."""
        return self.honest.spread / np.sqrt(len(self.fold_picks) / self.repeats)

    def tolerance(self, k: int) -> float:
        """How far below the score at `k` another still counts as level with it."""
        return max(float(self.standard_errors[k - 1]), _NEGLIGIBLE)

    def beats_chance(self, k: int, tried: int = 1) -> bool:
        """The best of several `tried` scores has to be further out, since each had its own chance."""
        z, single = (NormalDist().inv_cdf(1 - LEVEL / 2 / count) for count in (tried, 1))
        # The folds share rows, and so some of their luck. R² is about the square of a correlation, whose variance is
        # the guesser's error.
        luck = self.chance_error * ((z + 0.1) ** 2 if self.found is None else z * LUCKY_ERRORS / single)
        return bool(self.honest.scores[k - 1] - self.baseline > max(2 * self.standard_errors[k - 1], luck))

    @property
    def suggested_k(self) -> int | None:
        """The fewest features that score level with the best; None if that is no better than chance."""
        scores = self.honest.scores
        best = int(scores.argmax())
        if not self.beats_chance(best + 1, self.depth):
            return None
        return int((scores >= scores[best] - self.tolerance(best + 1)).argmax()) + 1

    def frequencies(self, k: int) -> list[tuple[str, int]]:
        """In how many folds each feature is among the `k` picks, the steadiest first."""
        return Counter(name for picks in self.fold_picks for name in picks[k - 1]).most_common()


def validate(design: Design, plan: Plan, whole_picks: Sequence[Names], progress: Progress = silent) -> Validation:
    """`whole_picks` are those made on all rows, for 1, 2, ... features: they give the leaky curve."""
    target, depth, fold_picks, aucs = design.target, len(whole_picks), [], []

    def predict(train: Ints, test: Ints, step: Progress) -> NDArray[Any]:
        training, features = design.fitted(train, test, step)
        picks, places = pick(training, plan, within(step, 0.1, 0.6)), training.features.places
        subsets = [picks.subset(k) for k in range(1, depth + 1)]
        fold_picks.append(tuple(map(training.features.named, subsets)))
        leaked = [tuple(places[name] for name in names if name in places) for names in whole_picks]
        honest = guess(design.estimator, training, features, subsets, within(step, 0.6, 0.8))
        leaky = guess(design.estimator, training, features, leaked, within(step, 0.8, 1))
        if len(target.labels) == 2 and target.take(test).class_sizes.all():
            aucs.append(auc(target.values[test] == 1, honest))
        return np.hstack([named(honest, target), named(leaky, target)])

    result = held_out(design.folds.splits, predict, progress)
    scores, by_fold, found = result.score(target), result.fold_scores(target), None
    if target.is_class:
        truth = target.values[result.rows]
        hits = truth == result.predicted[:, :depth].T
        found = np.array([np.bincount(truth[row], minlength=len(target.labels)) for row in hits])
        found //= design.folds.repeats
    honest = Curve(scores[:depth], by_fold[:, :depth], np.mean(aucs, axis=0) if aucs else None)
    return Validation(
        honest, scores[depth:], *chance(target, design.folds), found, tuple(fold_picks), design.folds.repeats
    )


def permutation_test(design: Design, plan: Plan, count: int, seed: int, progress: Progress = silent) -> PermutationTest:
    """The honest score of `plan.depth` features, for the real target and for `count` shuffled ones."""
    real, scores = design.target, list[float]()
    remaining = chain([real], map(real.take, shuffles(real, design.folds, count, seed)))

    def predict(train: Ints, test: Ints, step: Progress) -> NDArray[Any]:
        training, features = design.fitted(train, test, within(step, 0, 0))
        guesses = []
        for number, target in enumerate(targets):
            part = within(step, number / len(targets), (number + 1) / len(targets))
            problem = training.with_target(target.take(train))
            subset = pick(problem, plan, within(part, 0, 0.9)).subset(plan.depth)
            guesses.append(guess(design.estimator, problem, features, [subset], within(part, 0.9, 1)))
        return named(np.hstack(guesses), real)

    while targets := list(islice(remaining, max(_TARGET_CELLS // len(real.values), 1))):
        share = within(progress, len(scores) / (count + 1), (len(scores) + len(targets)) / (count + 1))
        result = held_out(design.folds.splits, predict, share)
        rows = result.rows
        scores += [float(score(target, rows, own)) for target, own in zip(targets, result.predicted.T, strict=True)]
    return PermutationTest(scores[0], np.array(scores[1:]))
