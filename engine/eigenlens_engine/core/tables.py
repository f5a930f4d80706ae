"""Results as tables: the same ones for the window, the command line and the report."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.files import file_paths, replacing
from eigenlens_engine.core.progress import Progress, silent

Cells = Sequence[Any] | NDArray[Any]

_CELLS_AT_ONCE = 20_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True, eq=False)
class ResultTable:
    title: str
    columns: Sequence[tuple[str, Cells]]  # of equal length; NaN and None are blanks
    write_all: Callable[[Path, Progress], None] | None = None  # where `columns` hold a sample: every row as CSV

    @property
    def n_rows(self) -> int:
        return len(self.columns[0][1]) if self.columns else 0


def row_columns(data: Dataset, *, with_labels: bool = False) -> list[tuple[str, Cells]]:
    """What tells the rows of a result apart: their number in the source, their ids, target and annotations.

    `with_labels` adds the features that hold labels, by which a reader knows a new row.
    """
    described = [
        column
        for column in data.columns
        if column.role in ("id", "target", "annotation")
        or (with_labels and column.role == "feature" and column.kind != "number")
    ]
    return [("row", data.row_ids + 1), *((column.name, cells_of(data, column)) for column in described)]


def cells_of(data: Dataset, column: Column) -> Cells:
    """Ids and the codes of classes leave as they came: 7 and not 7.0, and 007 with its zeros."""
    if column.spellings:
        return np.array([data.text(row, column) or None for row in range(data.n_samples)], dtype=object)
    if column.kind == "number":
        values = data.values(column)
        is_gap = np.isnan(values)
        if not (is_gap | (values == np.rint(values)) & (abs(values) < 2**53)).all():
            return values
        whole = np.nan_to_num(values).astype(np.int64)
        return np.where(is_gap, np.array(None), whole) if is_gap.any() else whole
    # Code -1, for missing, picks the blank at the end.
    return np.array([*column.labels, None], dtype=object)[data.codes[:, column.slot]]


def write_csv(table: ResultTable, path: Path, progress: Progress = silent) -> None:
    """UTF-8 with numbers at full precision. Text that a spreadsheet would run as a formula gets a leading quote."""
    if table.write_all:
        table.write_all(path, progress)
        return
    step = max(_CELLS_AT_ONCE // len(table.columns), 1)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        # Excel needs the byte order mark for anything but ASCII, and other programs are happier without it.
        if not is_ascii(table):
            file.write("\ufeff")
        writer = csv.writer(file)
        writer.writerow(inert(name) for name, _ in table.columns)
        for start in range(0, table.n_rows, step):
            progress(start / table.n_rows, f"Writing {path.name}")
            parts = (cells[start : start + step] for _, cells in table.columns)
            columns = (map(inert, part.tolist() if isinstance(part, np.ndarray) else part) for part in parts)
            writer.writerows(zip(*columns, strict=True))


def write_tables(tables: Sequence[ResultTable], folder: Path, progress: Progress = silent) -> list[Path]:
    paths = file_paths(folder, [table.title for table in tables], ".csv")
    for table, path in zip(tables, paths, strict=True):
        write_csv(table, path, progress)
    return paths


def is_ascii(table: ResultTable) -> bool:
    texts = (cells for _, cells in table.columns if not (isinstance(cells, np.ndarray) and cells.dtype.kind in "fiub"))
    return all(name.isascii() for name, _ in table.columns) and all(
        cell.isascii() for cells in texts for cell in cells if isinstance(cell, str)
    )


def inert(cell: object) -> object:
    """A cell that a spreadsheet will not run as a formula; None for a blank."""
    if isinstance(cell, str):
        is_number = cell[1:].replace(".", "", 1).isdecimal() and cell[0] in "+-"
        return f"'{cell}" if cell.startswith(_FORMULA_STARTS) and not is_number else cell
    return None if cell != cell else cell
