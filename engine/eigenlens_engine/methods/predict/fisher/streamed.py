"""Fisher's discriminant of all rows of a streamed table, and its cross-validated accuracy."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import LimitError
from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.notices import Fix, Notice
from eigenlens_engine.core.tables import Cells, ResultTable
from eigenlens_engine.maths.lda import LdaModel, lda_from_moments
from eigenlens_engine.maths.moments import Moments
from eigenlens_engine.methods.pca.streamed import input_values
from eigenlens_engine.methods.predict.fisher.stages import Validation, lda_fit, lda_input
from eigenlens_engine.prepare.streamed.census import census
from eigenlens_engine.prepare.streamed.preparation import Values
from eigenlens_engine.prepare.streamed.rows import sum_over_rows
from eigenlens_engine.prepare.streamed.writing import with_all_rows
from eigenlens_engine.stages import Run, stage
from eigenlens_engine.validate.folds import make_folds
from eigenlens_engine.validate.streamed_folds import (
    Folding,
    FoldMoments,
    Targets,
    fold_moments,
    folding_of,
    targets_of,
    training_moments,
)

_LEARNT = ("missing-filled", "most-variable", "outside-transform-in-all-rows")


@dataclass(frozen=True, eq=False)
class _Judge:
    values: Values
    targets: Targets
    folding: Folding
    fitted: LdaModel  # on all rows
    without: dict[int, LdaModel]  # on all rows but those of each fold

    def held_out(self, data: Dataset) -> Ints:
        """Each row's class, by the model that has not seen it."""
        matrix, folds = self.values(data), self.folding.of(data)
        named = np.zeros(data.n_samples, dtype=np.intp)
        for fold, model in self.without.items():
            rows = np.flatnonzero(folds == fold)
            named[rows] = model.classify(model.transform(matrix[rows]))
        return named

    def tally(self, data: Dataset) -> tuple[Ints, int]:
        """The confusion of the held-out rows, and how many the whole fit gets right."""
        truth, size = self.targets.of(data).values, len(self.targets.labels)
        confusion = np.bincount(truth * size + self.held_out(data), minlength=size**2).reshape(size, size)
        return confusion, int(np.sum(self.fitted.classify(self.fitted.transform(self.values(data))) == truth))

    def figures(self, data: Dataset) -> list[tuple[str, Cells]]:
        scores = self.fitted.transform(self.values(data)).T
        named = np.array(self.targets.labels, dtype=object)[self.held_out(data)]
        return [*zip(component_names(len(scores), "LD"), scores, strict=True), ("predicted when held out", named)]


def whole_lda(run: Run, shrinkage: float | None) -> LdaModel:
    return _fitted(_class_moments(run), shrinkage)


def whole_validation(run: Run) -> Validation:
    judge, sample = _judge(run), lda_input(run).table.data
    if any(notice.code in _LEARNT for notice in run.notices):
        text = "Streaming learns the preparation once from all rows, without their classes, not again in each fold."
        run.note(Notice("prepared-once", text))
    scheme = f"{len(judge.without)}-fold cross-validation"
    return Validation(scheme, _tallies(run)[0], np.arange(sample.n_samples), judge.held_out(sample))


def whole_training_accuracy(run: Run) -> float:
    confusion, n_right = _tallies(run)
    return n_right / int(confusion.sum())


def with_all_scores(run: Run, sampled: ResultTable) -> ResultTable:
    return with_all_rows(run, sampled, census(run, True).sieve, _judge(run).figures)


def _fitted(classes: tuple[Moments, ...], shrinkage: float | None) -> LdaModel:
    with np.errstate(over="ignore", invalid="ignore"):
        return lda_from_moments(classes, shrinkage)


@stage
def _class_moments(run: Run) -> tuple[Moments, ...]:
    return fold_moments(run, input_values(run), len(lda_input(run).table.features), Folding())[0]


@stage
def _folding(run: Run) -> Folding:
    if run.read(lambda recipe: recipe.lda.leave_one_out):
        raise LimitError(
            "Leave-one-out cannot be streamed, since it refits once a row. Use folds.",
            fix=Fix("Use folds", (("lda.leave_one_out", False),)),
        )
    count = run.read(lambda recipe: recipe.lda.folds)
    return folding_of(run, lambda target, _: make_folds(target, count), count)


@stage
def _fold_moments(run: Run) -> FoldMoments:
    return fold_moments(run, input_values(run), len(lda_input(run).table.features), _folding(run))


@stage
def _judge(run: Run) -> _Judge:
    folds, shrinkage = _fold_moments(run), run.read(lambda recipe: recipe.lda.shrinkage)
    without = {fold: _fitted(training_moments(folds, fold), shrinkage) for fold in folds}
    return _Judge(input_values(run), targets_of(run), _folding(run), lda_fit(run), without)


@stage
def _tallies(run: Run) -> tuple[Ints, int]:
    return sum_over_rows(run, census(run, True).sieve, _judge(run).tally, "Cross-validating on all rows")
