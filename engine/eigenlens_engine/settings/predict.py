"""The choices of Fisher's discriminant."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LdaSettings:
    folds: int = 5
    leave_one_out: bool = False  # in place of `folds`
    shrinkage: float | None = None  # 0 to 1; None shrinks only where there are too few rows for the features
    x: int = 1  # the discriminants that are drawn
    y: int = 2
