"""The one cross-validation. Whatever is learnt from the data is learnt inside `over_folds`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.validate.folds import Split, Target
from eigenlens_engine.validate.scores import score

Result = TypeVar("Result")
InFold = Callable[[Ints, Ints, Progress], Result]
"""Takes a fold's training rows, its test rows and its share of the progress."""


def over_folds(splits: Sequence[Split], work: InFold[Result], progress: Progress = silent) -> list[Result]:
    """One fold at a time, so that only the results stay in memory."""

    def report(number: int, share: float | None, _: str) -> None:
        progress((number + (share or 0)) / len(splits), f"Validating on fold {number + 1:,} of {len(splits):,}")

    results = []
    for number, (training, test) in enumerate(splits):
        report(number, 0, "")
        results.append(work(training, test, partial(report, number)))
    return results


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each fold's predictions for its test rows. Further axes may stand for settings, subsets or shuffled targets."""

    splits: Sequence[Split]
    by_fold: Sequence[NDArray[Any]]

    @property
    def rows(self) -> Ints:
        """The positions of the tested rows, fold after fold. With repeats, a row comes once for each."""
        return np.concatenate([test for _, test in self.splits])

    @property
    def predicted(self) -> NDArray[Any]:
        """In the order of `rows`."""
        return np.concatenate(self.by_fold)

    def score(self, target: Target) -> Floats:
        """Of all predictions taken together, which are class codes or amounts."""
        return score(target, self.rows, self.predicted)

    def fold_scores(self, target: Target) -> Floats:
        return np.array([score(target, test, own) for (_, test), own in zip(self.splits, self.by_fold, strict=True)])


def held_out(splits: Sequence[Split], predict: InFold[NDArray[Any]], progress: Progress = silent) -> HeldOut:
    return HeldOut(splits, over_folds(splits, predict, progress))
