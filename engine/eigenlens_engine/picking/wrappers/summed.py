"""The linear criteria from sums over chunks of rows.

Least squares needs only each fold's moments. LDA is fitted from those too, but its held-out rows have to be
classified, so each step of a search is one pass that scores all of the step's subsets.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from operator import methodcaller

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.core.rows import Rows, merged
from eigenlens_engine.picking.candidates.features import Layout
from eigenlens_engine.picking.candidates.summary import summary_of_moments
from eigenlens_engine.picking.candidates.sums import Parts, Reader, Sums
from eigenlens_engine.picking.wrappers.criteria import Criterion, LinearCriterion, Loss
from eigenlens_engine.picking.wrappers.linear import LinearFold, LinearModel, least_squares_fold
from eigenlens_engine.validate.dealing import Folding

Ask = Callable[[Criterion], Floats]


@dataclass(frozen=True, eq=False)
class _ClassFolds:
    reader: Reader
    columns: Ints
    layout: Layout
    folding: Folding
    trainings: dict[int, Parts]
    sizes: dict[int, int]  # of the held-out rows
    loss: Loss

    def share(self, ask: Ask, data: Dataset) -> Floats:
        """Each fold has its full size but only this chunk's rows, so that the scores of all chunks add up."""
        values, truth = self.reader.coding.features(data).values[:, self.columns], self.reader.target(data).values
        homes, folds = self.folding.of(data), []
        for number, training in self.trainings.items():
            summary = summary_of_moments(training, self.layout)
            held_out = [(values[homes == number] - summary.correlations.mean, truth[homes == number])]
            folds.append(LinearFold(LinearModel(summary), self.sizes[number], 0.0, partial(iter, held_out)))
        return ask(LinearCriterion(folds, self.layout, self.loss))


@dataclass(frozen=True, eq=False)
class _InPasses(Criterion):
    rows: Rows[Dataset]
    folds: _ClassFolds

    def scores(self, subsets: Ints, progress: Progress = silent) -> Floats:
        return self._summed(methodcaller("scores", subsets), progress)

    def adding(self, chosen: Ints, candidates: Ints, progress: Progress = silent) -> Floats:
        return self._summed(methodcaller("adding", chosen, candidates), progress)

    def removing(self, chosen: Ints, places: Ints, progress: Progress = silent) -> Floats:
        return self._summed(methodcaller("removing", chosen, places), progress)

    def _summed(self, ask: Ask, progress: Progress) -> Floats:
        # Rounded, so that subsets with the same hits tie, in whatever order their chunks were added up.
        return self.rows.sum(partial(self.folds.share, ask), progress, "Scoring subsets on all rows").round(13)


def summed_criterion(sums: Sums, layout: Layout, folding: Folding, loss: Loss, progress: Progress) -> Criterion:
    """A single fold is tested on its own training rows."""
    trainings = tests = sums.by_fold(folding, progress)
    if folding.count > 1:
        if len(tests) < 2:
            raise DataError("All rows fell into one fold, so none can be held out. Group by a column with more groups.")
        trainings = {fold: reduce(merged, (tests[other] for other in tests if other != fold)) for fold in tests}
    if not sums.reader.targets.labels:
        folds = [least_squares_fold(trainings[fold][0], test[0], layout) for fold, test in tests.items()]
        return LinearCriterion(folds, layout, loss)
    sizes = {fold: sum(part.count for part in parts) for fold, parts in tests.items()}
    return _InPasses(sums.rows, _ClassFolds(sums.reader, sums.columns, layout, folding, trainings, sizes, loss))
