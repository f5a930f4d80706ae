from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from eigenlens_engine.prepare.step import Filter, State, Training


@dataclass(frozen=True)
class FilterBlank(Filter):
    kind = "filter-blank"
    title = "Leave out features found in the blanks"
    reference = "Broadhurst et al., 2018"
    gaps = "judges"
    controls = "blanks"

    ratio: Annotated[
        float, Meta(gt=0, title="Least ratio", description="The mean of the samples over the mean of the blanks.")
    ] = 3

    def fit(self, training: Training) -> State:
        background = np.nan_to_num(training.controls("blanks").values).mean(axis=0)  # a gap is nothing detected
        faint = (background > 0) & (training.profile.mean < self.ratio * background)
        return training.leave_out(faint, f"under {self.ratio:g} times the blanks")

    def sentence(self) -> str:
        return f"Features whose mean in the samples was under {self.ratio:g} times that in the blanks were left out."
