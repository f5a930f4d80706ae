from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.maths.columns import gap_counts, means_and_deviations
from eigenlens_engine.prepare.step import Filter, State, Training


@dataclass(frozen=True)
class MostVariable(Filter):
    kind = "most-variable"
    title = "Keep the most variable"

    n: Annotated[
        int, Meta(ge=1, title="How many", description="By their variance at this step. It suits features in one unit.")
    ] = 1000

    def fit(self, training: Training) -> State:
        width = len(training.features)
        if width <= self.n:
            training.is_same_in_folds = True
            return {"kept": np.arange(width)}
        text = f"Kept the {self.n:,} most variable of {counted(width, 'numeric feature')}."
        training.notices.append(Notice("most-variable", text, fix=training.fix("Keep all")))
        return {"kept": np.sort(np.argsort(-training.sum(_Spread.of).deviation, kind="stable")[: self.n])}

    def sentence(self) -> str:
        return f"The {self.n:,} features of largest variance were kept."


@dataclass(frozen=True, eq=False)
class _Spread:
    count: Ints
    mean: Floats
    deviation: Floats

    @classmethod
    def of(cls, values: Floats) -> "_Spread":
        return cls(len(values) - gap_counts(values), *means_and_deviations(values))

    def __add__(self, other: "_Spread") -> "_Spread":
        """Chan's update, in roots, so that no square can overflow."""
        count, step = self.count + other.count, other.mean - self.mean
        share = other.count / np.maximum(count, 1)
        within = np.hypot(*(part.deviation * np.sqrt(np.maximum(part.count - 1, 0)) for part in (self, other)))
        root = np.hypot(within, step * np.sqrt(self.count * share))
        return _Spread(count, self.mean + step * share, root / np.sqrt(np.maximum(count - 1, 1)))
