"""Fisher's discriminant as a learner: the preparation and the fit, as one thing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from operator import methodcaller

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.core.rows import Rows, merged
from eigenlens_engine.maths.lda import LdaModel, fit_lda, lda_from_moments
from eigenlens_engine.maths.moments import Moments, class_moments
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.preparer import Preparer, prepare
from eigenlens_engine.settings.preparation import Preparation
from eigenlens_engine.validate.dealing import Folding
from eigenlens_engine.validate.learners import Model
from eigenlens_engine.validate.targets import Targets


@dataclass(frozen=True, eq=False)
class Fisher:
    targets: Targets
    preparation: Preparation
    subset: frozenset[str]  # empty for all features
    shrinkage: float | None
    note: Callable[[Notice], None]

    def fit(self, training: Rows[Dataset], progress: Progress) -> Model:
        try:
            preparer, blocks = prepare(training, self.preparation, progress)
            columns = np.flatnonzero([not self.subset or name in self.subset for name in preparer.features])
        except DataError as error:
            if error.fix:  # a step's own refusal
                raise
            columns = np.arange(0)
        if not len(columns):
            text = "In some folds no feature varies, so the largest class is named."
            self.note(Notice("fold-without-features", text))
            return _Always(int(np.argmax(training.sum(partial(_class_sizes, self.targets), progress))))
        model = fit_blocks(blocks.map(methodcaller("keep", columns)), self.targets, self.shrinkage, progress)
        return Discriminant(preparer, columns, model)


def fit_blocks(blocks: Rows[Block], targets: Targets, shrinkage: float | None, progress: Progress) -> LdaModel:
    def at_once() -> LdaModel:  # which wide data needs
        sample = blocks.sample
        return fit_lda(sample.values, targets.of(sample.data).values, len(targets.labels), shrinkage, progress)

    def by_sums() -> LdaModel:
        moments = blocks.sum(partial(_class_moments, targets), progress, "Computing covariances of all rows")
        with np.errstate(over="ignore", invalid="ignore"):
            return lda_from_moments(moments, shrinkage, progress)

    return blocks.solve(at_once=at_once, by_sums=by_sums)


def fits_by_fold(
    blocks: Rows[Block], targets: Targets, folding: Folding, shrinkage: float | None, progress: Progress
) -> dict[int, LdaModel]:
    """For a preparation that learns nothing: each row is summed once, and a fold is fitted to the others' sums."""
    sums = blocks.sum_by(
        partial(_homes, folding), partial(_class_moments, targets), progress, "Cross-validating on all rows"
    )
    with np.errstate(over="ignore", invalid="ignore"):
        return {
            fold: lda_from_moments(reduce(merged, (part for other, part in sums.items() if other != fold)), shrinkage)
            for fold in sums
        }


def _homes(folding: Folding, block: Block) -> Ints:
    return folding.of(block.data)


@dataclass(frozen=True, eq=False)
class Discriminant:
    preparer: Preparer
    columns: Ints
    model: LdaModel

    def predict(self, data: Dataset) -> Ints:
        return self.model.classify(self.model.transform(self.preparer.apply(data).keep(self.columns).values))


@dataclass(frozen=True, eq=False)
class _Always:
    code: int

    def predict(self, data: Dataset) -> Ints:
        return np.full(data.n_samples, self.code)


def _class_sizes(targets: Targets, data: Dataset) -> Ints:
    return targets.of(data).class_sizes


def _class_moments(targets: Targets, block: Block) -> tuple[Moments, ...]:
    return tuple(class_moments(block.values, targets.of(block.data).values, len(targets.labels)))
