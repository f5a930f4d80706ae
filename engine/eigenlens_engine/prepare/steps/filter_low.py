from dataclasses import dataclass
from functools import partial
from typing import Annotated

from msgspec import Meta

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.prepare.step import Filter, State, Training


@dataclass(frozen=True)
class FilterLow(Filter):
    kind = "filter-low"
    title = "Leave out features with low counts"
    gaps = "judges"

    count: Annotated[float, Meta(ge=0, title="At least", description="The value that a feature must reach.")] = 10
    percent: Annotated[
        float, Meta(ge=0, le=100, title="In % of the samples", description="At most the share of the smallest class.")
    ] = 20

    def fit(self, training: Training) -> State:
        n_rows, reached = training.sum(partial(_reaching, self.count))
        return training.leave_out((reached * 100 < self.percent * n_rows) | (reached == 0), self._fault)

    def sentence(self) -> str:
        return f"Features with {self._fault} were left out."

    @property
    def _fault(self) -> str:
        return f"a value of {self.count:g} or more in under {self.percent:g}% of the samples"


def _reaching(count: float, values: Floats) -> tuple[int, Ints]:
    return len(values), (values >= count).sum(axis=0)
