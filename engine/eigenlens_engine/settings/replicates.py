"""Which rows are replicates, and so are never split by a validation, a permutation test or a bootstrap."""

from dataclasses import dataclass
from typing import Literal

# "values" keeps the rows together that are nearly equal. "selection" is `column` in feature selection alone, which is
# all that a version-1 project's group applied to.
KeptBy = Literal["auto", "none", "column", "values", "selection"]


@dataclass(frozen=True)
class Replicates:
    by: KeptBy = "auto"
    column: str | None = None
