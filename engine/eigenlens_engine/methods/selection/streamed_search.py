"""The linear searches on all rows of a streamed table.

Least squares needs only each fold's moments. LDA is fitted from those too, but its held-out rows have to be
classified, so each step of a search is one pass that scores all of the step's subsets.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from operator import methodcaller
from typing import Literal

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.moments import Moments
from eigenlens_engine.methods.selection.candidates.features import Layout
from eigenlens_engine.methods.selection.candidates.summary import summary_of_moments
from eigenlens_engine.methods.selection.stages import candidates, coded
from eigenlens_engine.methods.selection.streamed import Picked, coded_values, target_moments
from eigenlens_engine.methods.selection.wrappers.criteria import Criterion, DescriptionLength, LinearCriterion
from eigenlens_engine.methods.selection.wrappers.linear import LinearFold, LinearModel, least_squares_fold
from eigenlens_engine.methods.selection.wrappers.plan import FOLDS, Cost, Search, search_folds
from eigenlens_engine.prepare.streamed.census import census
from eigenlens_engine.prepare.streamed.rows import sum_over_rows
from eigenlens_engine.settings.selection import CriterionName
from eigenlens_engine.stages import Run, stage
from eigenlens_engine.validate.streamed_folds import (
    Folding,
    FoldMoments,
    Targets,
    fold_moments,
    folding_of,
    targets_of,
    training_moments,
)

Ask = Callable[[Criterion], Floats]
Loss = Literal["error", "bits"]


@dataclass(frozen=True, eq=False)
class _ClassFolds:
    picked: Picked
    layout: Layout
    targets: Targets
    folding: Folding
    trainings: dict[int, list[Moments]]
    sizes: dict[int, int]  # of the held-out rows
    loss: Loss

    def fold(self, number: int, values: Floats, truth: Ints) -> LinearFold:
        """With its full size but only these rows, so that the scores of all chunks add up to the fold's."""
        summary = summary_of_moments(self.trainings[number], self.layout)
        held_out = [(values - summary.correlations.mean, truth)]
        return LinearFold(LinearModel(summary), self.sizes[number], 0.0, partial(iter, held_out))

    def share(self, ask: Ask, data: Dataset) -> Floats:
        values, truth, numbers = self.picked.values(data), self.targets.of(data).values, self.folding.of(data)
        folds = [self.fold(number, values[numbers == number], truth[numbers == number]) for number in self.trainings]
        return ask(LinearCriterion(folds, self.layout, self.loss))


@dataclass(frozen=True, eq=False)
class _PassCriterion(Criterion):
    """It holds the run, so it must not outlive the stage that made it."""

    run: Run
    folds: _ClassFolds

    def scores(self, subsets: Ints, progress: Progress = silent) -> Floats:
        return self._over_rows(methodcaller("scores", subsets), progress)

    def adding(self, chosen: Ints, candidates: Ints, progress: Progress = silent) -> Floats:
        return self._over_rows(methodcaller("adding", chosen, candidates), progress)

    def removing(self, chosen: Ints, places: Ints, progress: Progress = silent) -> Floats:
        return self._over_rows(methodcaller("removing", chosen, places), progress)

    def _over_rows(self, ask: Ask, progress: Progress) -> Floats:
        sieve, share = census(self.run, True).sieve, partial(self.folds.share, ask)
        # Rounded, so that subsets with the same hits tie, in whatever order their chunks were added up.
        return sum_over_rows(self.run, sieve, share, "Scoring subsets on all rows", progress).round(13)


class _PassLength(DescriptionLength):
    def __init__(self, whole: LinearFold, layout: Layout, n_candidates: int, data: Criterion) -> None:
        super().__init__(whole, layout, n_candidates)
        self._data = data  # type: ignore[assignment]


@dataclass(frozen=True, eq=False)
class _PassSearch(Search):
    on_sample: Search
    times: float  # as many rows as the sample

    def cost(self, depth: int, progress: Progress = silent) -> Cost:
        """Timed on the sample, since a trial on all rows would take several passes."""
        cost = self.on_sample.cost(depth, progress)
        return replace(cost, seconds_each=cost.seconds_each * self.times)


def whole_search(run: Run, search: Search, name: CriterionName) -> Search:
    """The search that was planned on the sample, with its linear criterion on all rows."""
    problem, targets = candidates(run), targets_of(run)
    features = problem.features.only(search.shortlist)
    picked, layout = Picked.of(coded(run), features), features.layout
    loss: Loss = "error" if name == "linear" else "bits"
    if name == "mdl":
        folding, tests = Folding(), {0: picked.moments(target_moments(run))}
        trainings = tests
    else:
        folding, folds = _folding(run), _fold_moments(run)
        tests = {number: picked.moments(parts) for number, parts in folds.items()}
        trainings = {number: picked.moments(training_moments(folds, number)) for number in folds}
    notices = tuple(notice for notice in search.notices if notice.code == "shortlist")
    criterion: Criterion
    if not targets.labels:
        fitted = [least_squares_fold(trainings[number][0], test[0], layout) for number, test in tests.items()]
        criterion = LinearCriterion(fitted, layout, loss)
        if name == "mdl":
            criterion = DescriptionLength(fitted[0], layout, len(problem.features))
        return replace(search, criterion=criterion, notices=notices)
    sizes = {number: sum(part.count for part in parts) for number, parts in tests.items()}
    classes = _ClassFolds(picked, layout, targets, folding, trainings, sizes, loss)
    criterion = _PassCriterion(run, classes)
    if name == "mdl":
        whole = classes.fold(0, features.values[:0], np.arange(0))
        criterion = _PassLength(whole, layout, len(problem.features), criterion)
    times = sum(sizes.values()) / len(features.values)
    return _PassSearch(search.strategy, criterion, search.shortlist, search.forced, notices, search, times)


@stage
def _folding(run: Run) -> Folding:
    return folding_of(run, search_folds, FOLDS, run.read(lambda recipe: recipe.selection.validation.group))


@stage
def _fold_moments(run: Run) -> FoldMoments:
    source = coded(run)
    return fold_moments(run, partial(coded_values, source.coding), source.features.values.shape[1], _folding(run))
