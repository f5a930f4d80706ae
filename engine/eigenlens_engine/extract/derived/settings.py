"""A column computed from other columns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DerivedColumn:
    name: str
    formula: str
