"""What is to be chosen from, and for what. It keeps the statistics that several methods share."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Fix
from eigenlens_engine.core.progress import Progress, silent, within
from eigenlens_engine.methods.selection.candidates.features import Features
from eigenlens_engine.methods.selection.candidates.summary import Summary, summarise
from eigenlens_engine.methods.selection.filters.information import Binned, bin_features, bin_target
from eigenlens_engine.validate.folds import Target


@dataclass(eq=False)
class Problem:
    features: Features
    target: Target
    _summary: Summary | None = field(default=None, repr=False)
    _binned: Binned | None = field(default=None, repr=False)

    def summary(self, progress: Progress = silent) -> Summary:
        if self._summary is None:
            self._summary = summarise(self.features, self.target, progress)
        return self._summary

    def binned(self, progress: Progress = silent) -> Binned:
        if self._binned is None:
            self._binned = bin_features(self.features, progress)
        return self._binned

    def f_scores(self, progress: Progress = silent) -> Floats:
        return self.summary(progress).f_test()[0]

    def information(self, progress: Progress = silent) -> Floats:
        return self.binned(within(progress, 0, 0.7)).information(bin_target(self.target), within(progress, 0.7, 1))

    def take(self, rows: Ints) -> "Problem":
        return Problem(self.features.take(rows), self.target.take(rows))

    def with_target(self, target: Target) -> "Problem":
        return replace(self, target=target, _summary=None)

    def without(self, names: Collection[str]) -> "Problem":
        gone = {self.features.places[name] for name in names if name in self.features.places}
        if len(gone) == len(self.features):
            fix = Fix("Let them back in", (("selection.forced_out", ()),))
            raise DataError("Every feature is forced out. Let some back in.", fix=fix)
        return (
            Problem(self.features.only(np.delete(np.arange(len(self.features)), list(gone))), self.target)
            if gone
            else self
        )
