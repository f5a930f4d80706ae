"""A run of a file's rows, as text. The cells lie in one flat series, so that a wide table costs no more than a tall."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import polars as pl

from eigenlens_engine.core.arrays import Bools, Ints
from eigenlens_engine.formats.parsing.spellings import strings


@dataclass(frozen=True, eq=False)
class Rows:
    cells: pl.Series  # row after row, without surrounding spaces; none is null
    lengths: Ints  # each at least 1: an empty line has one empty cell
    first: int  # how many rows of the file come before these
    is_typed: Bools | None = None  # cells that a workbook holds as numbers, whose point is certainly a decimal one

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], first: int, is_typed: Bools | None = None) -> "Rows":
        rows = [row or [""] for row in rows]
        lengths = np.array([len(row) for row in rows], dtype=np.int64)
        return cls(strings(list(chain.from_iterable(rows))).str.strip_chars(), lengths, first, is_typed)

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def n_cells(self) -> int:
        return len(self.cells)

    @cached_property
    def starts(self) -> Ints:
        """Where each row begins among the cells, and where the last one ends."""
        return np.concatenate([[0], np.cumsum(self.lengths)])

    @cached_property
    def is_filled(self) -> Bools:
        return (self.cells != "").to_numpy()

    @cached_property
    def n_filled(self) -> Ints:
        if self.is_filled.all():
            return self.lengths
        return np.add.reduceat(self.is_filled, self.starts[:-1], dtype=np.int64)

    def row(self, index: int, most: int | None = None) -> list[str]:
        length = int(self.lengths[index])
        return self.cells.slice(int(self.starts[index]), min(length, most or length)).to_list()

    def part(self, start: int, stop: int | None = None) -> "Rows":
        start, stop, _ = slice(start, stop).indices(len(self))
        span = slice(int(self.starts[start]), int(self.starts[stop]))
        is_typed = None if self.is_typed is None else self.is_typed[span]
        return Rows(self.cells[span], self.lengths[start:stop], self.first + start, is_typed)

    def followed_by(self, other: "Rows") -> "Rows":
        is_typed = None
        if self.is_typed is not None and other.is_typed is not None:
            is_typed = np.concatenate([self.is_typed, other.is_typed])
        lengths = np.concatenate([self.lengths, other.lengths])
        return Rows(pl.concat([self.cells, other.cells]), lengths, self.first, is_typed)

    def rectangle(self, rows: Ints, width: int) -> "Rows":
        """These rows, each cut or padded to the width."""
        if len(rows) == len(self) and np.all(self.lengths == width):
            return self
        columns = np.arange(width)
        padding = len(self.cells)
        positions = np.where(columns < self.lengths[rows, None], self.starts[rows, None] + columns, padding).ravel()
        cells = pl.concat([self.cells, strings([""])]).gather(positions)
        is_typed = None if self.is_typed is None else np.append(self.is_typed, False)[positions]
        return Rows(cells, np.full(len(rows), width), self.first, is_typed)


@dataclass(frozen=True, eq=False)
class Lines:
    """A run of a text file that has not been cut into cells. If it is regular, it never has to be."""

    data: bytes  # UTF-8
    separator: str
    n_lines: int
    n_cells: int  # if no quoted cell holds a separator
    cut: Callable[[], Rows]

    def __len__(self) -> int:
        return self.n_lines


def as_rows(run: Rows | Lines) -> Rows:
    return run.cut() if isinstance(run, Lines) else run
