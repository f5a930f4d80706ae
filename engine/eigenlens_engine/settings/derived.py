"""A column computed from other columns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DerivedColumn:
    name: str
    formula: str  # it may name the derived columns before it
    unit: str = ""
