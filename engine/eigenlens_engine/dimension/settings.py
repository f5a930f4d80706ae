"""The choices of the dimensionality pages."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DimensionSettings:
    seed: int = 0
