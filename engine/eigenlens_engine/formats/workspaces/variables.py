"""What these files hold, as plain values that can pass between processes."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SYMBOLS = re.compile(r"(gene.?)?symbols?|(gene|feature).?names?", re.IGNORECASE)


@dataclass
class Vector:
    name: str
    numbers: NDArray[np.float64] | None = None
    texts: list[str] = field(default_factory=list)  # if it has no numbers; blank where missing
    levels: list[str] | None = None  # the classes in their order, if the file says that it holds classes
    label: str = ""

    def __len__(self) -> int:
        return len(self.texts if self.numbers is None else self.numbers)


@dataclass
class Matrix:
    name: str
    values: NDArray[Any]
    rows: list[str] = field(default_factory=list)  # their names, if they have any
    columns: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # of the columns

    @property
    def full_names(self) -> list[str]:
        return [f"{self.name}.{name}" for name in self.columns or range(1, self.values.shape[1] + 1)]

    def turned(self) -> "Matrix":
        return Matrix(self.name, self.values.T, self.columns, self.rows)


@dataclass
class Table:
    vectors: list[Vector] = field(default_factory=list)
    matrices: list[Matrix] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # columns that a table cannot hold

    @property
    def symbols(self) -> list[str]:
        """Of a table about genes."""
        return next((vector.texts for vector in self.vectors if _SYMBOLS.fullmatch(vector.name)), [])

    @property
    def is_sound(self) -> bool:
        """Whether its parts fit each other, which a damaged file's may not."""
        are_named = all(len(matrix.columns) in (0, matrix.values.shape[1]) for matrix in self.matrices)
        are_real = all(matrix.values.dtype.kind in "fiub" for matrix in self.matrices)
        return are_named and are_real and len(self._heights) < 2 and len(self.rows) in {0, *self._heights}

    @property
    def _heights(self) -> set[int]:
        return {*map(len, self.vectors), *(len(matrix.values) for matrix in self.matrices)}

    @property
    def shape(self) -> tuple[int, int]:
        return max(self._heights, default=0), len(self.vectors) + sum(
            matrix.values.shape[1] for matrix in self.matrices
        )


def classes(name: str, codes: NDArray[Any], levels: list[str]) -> Vector:
    """The codes count from 0, and a negative one is missing."""
    texts = np.array([*levels, ""], dtype=object)[np.maximum(codes, -1)].tolist()
    return Vector(name, texts=texts, levels=levels)


def vector_of(name: str, values: NDArray[Any]) -> Vector:
    if values.dtype.kind == "b":
        return classes(name, np.ma.filled(values.astype(int), -1), ["FALSE", "TRUE"])
    # A float would round a long id.
    if values.dtype.kind in "iu" and values.size and values.max() > 2**53:
        return Vector(name, texts=values.astype(str).tolist())
    return Vector(name, np.ma.filled(values.astype(np.float64), np.nan))
