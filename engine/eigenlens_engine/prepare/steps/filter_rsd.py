from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.maths.columns import means_and_deviations
from eigenlens_engine.prepare.step import Filter, State, Training


@dataclass(frozen=True)
class FilterRsd(Filter):
    kind = "filter-rsd"
    title = "Leave out features that vary in the QC samples"
    reference = "Broadhurst et al., 2018"
    gaps = "judges"
    controls = "qc"

    percent: Annotated[
        float,
        Meta(ge=0, title="Most RSD, in %", description="The standard deviation in the QC samples over their mean."),
    ] = 20

    def fit(self, training: Training) -> State:
        values = training.controls("qc").values
        if len(values) < 3:
            raise DataError(f"It needs three QC samples, and there are only {len(values)}.")
        found = relative_deviations(values)
        unknown = int(np.isnan(found).sum())
        training.is_same_in_folds = True
        why = f"RSD over {self.percent:g}%" + f", or for {unknown:,} too few QC values" * bool(unknown)
        return training.leave_out(~(found <= self.percent), why)

    def sentence(self) -> str:
        return (
            f"Features whose relative standard deviation in the QC samples was over {self.percent:g}%, or could not be "
            "measured, were left out."
        )


def relative_deviations(values: Floats) -> Floats:
    """In percent; NaN for a column with under two values, or a mean of 0."""
    mean, deviation = means_and_deviations(values)
    is_known = ((~np.isnan(values)).sum(axis=0) > 1) & (mean != 0)
    return 100 * deviation / np.where(is_known, np.abs(mean), np.nan)
