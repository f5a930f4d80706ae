"""Scores that can be believed: preparation and selection are both repeated on each fold's training rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.progress import Progress, silent, within
from eigenlens_engine.methods.selection.candidates.coding import fit_coding
from eigenlens_engine.methods.selection.candidates.problem import Problem
from eigenlens_engine.methods.selection.methods import Plan, pick
from eigenlens_engine.methods.selection.validation.scoring import Tally, score, tally
from eigenlens_engine.settings.preparation import Preparation
from eigenlens_engine.settings.selection import Estimator
from eigenlens_engine.validate.folds import Split, Target

Names = tuple[str, ...]

_NEGLIGIBLE = 0.01


@dataclass(frozen=True, eq=False)
class Design:
    """What every validated method has in common."""

    data: Dataset  # unprepared
    target: Target
    preparation: Preparation
    forced_out: Names
    groups: Ints | None
    splits: tuple[Split, ...]
    estimator: Estimator

    def folds(self, progress: Progress) -> Iterator[tuple[Problem, Problem, Ints | None, Progress]]:
        """Each fold's training rows, test rows, training groups and share of the progress; one at a time."""
        for number, (train, test) in enumerate(self.splits):
            step = _in_fold(progress, number, len(self.splits))
            try:
                coding, features = fit_coding(self.data.take(train), self.preparation, within(step, 0, 0.05))
                training = Problem(features, self.target.take(train)).without(self.forced_out)
            except DataError as error:
                raise DataError(f"The training rows of fold {number + 1} are too few to go on. {error}") from error
            held_out = Problem(coding.features(self.data.take(test), within(step, 0.05, 0.1)), self.target.take(test))
            groups = None if self.groups is None else self.groups[train]
            yield training, held_out.without(self.forced_out), groups, within(step, 0.1, 1)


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
    leaky: Curve
    baseline: float
    chance_error: float  # the standard error of a guesser's score
    fold_picks: tuple[tuple[Names, ...], ...]  # by fold, then by number of features

    @property
    def depth(self) -> int:
        return len(self.honest.scores)

    @property
    def standard_errors(self) -> Floats:
        return self.honest.spread / np.sqrt(len(self.fold_picks))

    def tolerance(self, k: int) -> float:
        """How far below the score at `k` another still counts as level with it."""
        return max(float(self.standard_errors[k - 1]), _NEGLIGIBLE)

    def beats_chance(self, k: int) -> bool:
        return bool(self.honest.scores[k - 1] - self.baseline > 2 * max(self.standard_errors[k - 1], self.chance_error))

    @property
    def suggested_k(self) -> int | None:
        """The fewest features that score level with the best; None if that is no better than chance."""
        scores = self.honest.scores
        best = int(scores.argmax())
        if not self.beats_chance(best + 1):
            return None
        return int((scores >= scores[best] - self.tolerance(best + 1)).argmax()) + 1

    def frequencies(self, k: int) -> list[tuple[str, int]]:
        """In how many folds each feature is among the `k` picks, the steadiest first."""
        return Counter(name for picks in self.fold_picks for name in picks[k - 1]).most_common()


@dataclass(frozen=True, eq=False)
class PermutationTest:
    observed: float
    shuffled: Floats

    @property
    def p(self) -> float:
        return (1 + int((self.shuffled >= self.observed - 1e-12).sum())) / (1 + len(self.shuffled))


def validate(design: Design, plan: Plan, whole_picks: Sequence[Names], progress: Progress = silent) -> Validation:
    """`whole_picks` are those made on all rows, for 1, 2, ... features: they give the leaky curve."""
    honest, leaky, fold_picks = [], [], []
    for training, test, groups, step in design.folds(progress):
        picks = pick(training, plan, groups, within(step, 0, 0.6))
        subsets = [picks.subset(k) for k in range(1, len(whole_picks) + 1)]
        places = training.features.places
        leaked = [tuple(places[name] for name in names if name in places) for names in whole_picks]
        honest.append(tally(design.estimator, training, test, subsets, within(step, 0.6, 0.8)))
        leaky.append(tally(design.estimator, training, test, leaked, within(step, 0.8, 1)))
        fold_picks.append(tuple(map(training.features.named, subsets)))
    target = design.target
    return Validation(_curve(honest, target), _curve(leaky, target), *_chance(design), tuple(fold_picks))


def permutation_test(design: Design, plan: Plan, count: int, seed: int, progress: Progress = silent) -> PermutationTest:
    """The honest score of `plan.depth` features, for the real target and for `count` shuffled ones."""
    tallies: list[list[Tally]] = [[] for _ in range(count + 1)]
    for (train, test), (training, held_out, groups, step) in zip(design.splits, design.folds(progress), strict=True):
        # Drawn again in each fold, from the same seed, so that only one fold and one target are in memory at a time.
        for number, target in enumerate(_real_then_shuffled(design, count, seed)):
            part = within(step, number / (count + 1), (number + 1) / (count + 1))
            problem = training.with_target(target.take(train))
            subset = pick(problem, plan, groups, within(part, 0, 0.9)).subset(plan.depth)
            test_problem = held_out.with_target(target.take(test))
            tallies[number].append(tally(design.estimator, problem, test_problem, [subset], within(part, 0.9, 1)))
    scores = np.array([score(folds, design.target)[0] for folds in tallies])
    return PermutationTest(float(scores[0]), scores[1:])


def _real_then_shuffled(design: Design, count: int, seed: int) -> Iterator[Target]:
    """Shuffles that keep what the design fixes: the folds' class shares, or the target's ties to the groups."""
    random, values = np.random.default_rng(seed), design.target.values
    units = firsts = np.arange(len(values))
    blocks = np.zeros(len(values), dtype=np.intp)
    if design.groups is not None:
        _, group_firsts, members = np.unique(design.groups, return_index=True, return_inverse=True)
        if (values == values[group_firsts][members]).all():
            units, firsts, blocks = members, group_firsts, blocks[: len(group_firsts)]
        else:
            blocks = members
    elif design.target.is_class:
        for number, (_, test) in enumerate(design.splits):
            blocks[test] = number
    in_order = np.argsort(blocks, kind="stable")
    yield design.target
    for _ in range(count):
        sources = np.empty_like(in_order)
        sources[in_order] = np.lexsort((random.random(len(blocks)), blocks))
        yield replace(design.target, values=values[firsts[sources]][units])


def _curve(tallies: Sequence[Tally], target: Target) -> Curve:
    aucs = [one.auc for one in tallies if one.auc is not None]
    by_fold = np.array([score([one], target) for one in tallies])
    return Curve(score(tallies, target), by_fold, np.mean(aucs, axis=0) if aucs else None)


def _chance(design: Design) -> tuple[float, float]:
    target = design.target
    if target.is_class:
        share = 1 / len(target.labels)
        return share, float(share * np.sqrt((share * (1 - share) / target.class_sizes).sum()))
    values = target.values
    errors = np.concatenate([values[test] - values[train].mean() for train, test in design.splits])
    return float(1 - (errors**2).mean() / values.var()), 1 / len(values)


def _in_fold(progress: Progress, number: int, count: int) -> Progress:
    return lambda share, _: progress((number + (share or 0)) / count, f"Validating on fold {number + 1} of {count}")
