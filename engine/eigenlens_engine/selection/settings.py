"""The choices of feature selection."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SelectionSettings:
    k: int = 10
