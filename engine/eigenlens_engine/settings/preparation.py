"""How a dataset is prepared for the methods."""

from dataclasses import dataclass
from typing import Literal

Missing = Literal["mean", "median", "half-minimum", "neighbours", "pca", "drop-rows", "drop-columns"]
Normalisation = Literal["none", "sum", "snv"]
Transform = Literal["none", "log", "log2", "log10", "log1p", "sqrt"]
Test = Literal["=", "≠", "<", "≤", ">", "≥", "is present", "is missing"]
Reading = Literal["number", "category"]


@dataclass(frozen=True)
class RowFilter:
    """Keeps the rows that pass. A row with no value passes only "is missing"."""

    column: str
    test: Test
    value: str = ""

    def __str__(self) -> str:
        return f"{self.column} {self.test} {self.value}".rstrip()


@dataclass(frozen=True)
class Preparation:
    missing: Missing = "mean"
    most_missing_percent: int = 100  # a feature with more of its values missing is left out
    fill_neighbours: int = 5
    fill_components: int = 2
    normalisation: Normalisation = "none"
    transform: Transform = "none"
    most_variable: int = 0  # how many numeric features to keep; 0 keeps all
    filters: tuple[RowFilter, ...] = ()
    readings: tuple[tuple[str, Reading], ...] = ()  # whether a column's numbers are amounts or stand for classes

    def readings_with(self, names: list[str], reading: Reading) -> tuple[tuple[str, Reading], ...]:
        return tuple({**dict(self.readings), **dict.fromkeys(names, reading)}.items())
