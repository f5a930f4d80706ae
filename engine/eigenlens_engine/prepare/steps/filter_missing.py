from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Annotated

import numpy as np
from msgspec import Meta

from eigenlens_engine.core.arrays import Bools, Ints
from eigenlens_engine.core.notices import Notice, counted, listed
from eigenlens_engine.prepare.step import Filter, State, Training


@dataclass(frozen=True)
class FilterMissing(Filter):
    kind = "filter-missing"
    title = "Leave out features with many gaps"
    gaps = "judges"

    percent: Annotated[
        float, Meta(ge=0, le=100, title="Most missing, in %", description="A feature that lacks more is left out.")
    ] = 20

    def fit(self, training: Training) -> State:
        sparse = self.too_sparse(training.profile.gaps, training.profile.n_rows)
        training.notices += self.notices(list(compress(training.features, sparse)))
        training.is_same_in_folds = not training.profile.gaps.any()
        return {"kept": np.flatnonzero(~sparse)}

    def too_sparse(self, gaps: Ints, n_rows: int) -> Bools:
        return (gaps == n_rows) | (gaps * 100 > self.percent * n_rows)

    def notices(self, names: Sequence[str]) -> list[Notice]:
        text = f"{counted(len(names), 'column')} with {self._fault} left out: {listed(names)}."
        return [Notice("missing-columns", text, "warning")] if names else []

    def sentence(self) -> str:
        return f"Features with {self._fault.replace('% ', '% of their values ')} were left out."

    @property
    def _fault(self) -> str:
        return {0.0: "missing values", 100.0: "no values"}.get(self.percent, f"over {self.percent:g}% missing")
