"""The choices of comparing two classes, feature by feature."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from eigenlens_engine.core.options import FIT_COLUMN

Test = Literal["welch", "moderated", "rank"]
Values = Literal["auto", "amounts", "log2", "log10", "ln"]

_TESTS = {"welch": "t test (Welch or paired)", "moderated": "Moderated t test", "rank": "Rank test"}
_VALUES = {
    "auto": "Automatic",
    "log2": "Logarithms, base 2",
    "log10": "Logarithms, base 10",
    "ln": "Natural logarithms",
}


@dataclass(frozen=True)
class CompareSettings:
    compared: str | None = None  # a class of the target; None takes the first beside the reference
    reference: str | None = None  # None takes one that is named like a control, or else the first
    test: Annotated[
        Test,
        Meta(
            title="Test",
            description="the moderated test suits few samples of many features, the rank test skewed values",
            extra={"labels": _TESTS},
        ),
    ] = "welch"
    paired_by: Annotated[
        str | None,
        Meta(title="Paired by", description="the column that names each pair, such as the patient", extra=FIT_COLUMN),
    ] = None
    values: Annotated[
        Values,
        Meta(
            title="The file holds", description="amounts or logarithms, for the fold change", extra={"labels": _VALUES}
        ),
    ] = "auto"
    least_fold: Annotated[
        float,
        Meta(
            ge=1,
            le=1000,
            title="Least fold change",
            description="a smaller change, up or down, is not counted as found",
            extra={"step": 0.5},
        ),
    ] = 1.0
