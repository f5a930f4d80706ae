"""A table from another program's file, made into cells."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import numpy as np
import polars as pl

from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.core.notices import listed
from eigenlens_engine.formats.matrices import state_roles, with_matrix
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.spellings import strings
from eigenlens_engine.formats.parsing.typed import as_chosen, cells_of_frames, marks_in
from eigenlens_engine.formats.reading import Reading, quoted
from eigenlens_engine.formats.workspaces.apart import table_from
from eigenlens_engine.formats.workspaces.variables import Matrix, Table, Vector


def _read(module: str, remedy: str, file: BinaryIO, reading: Reading) -> Cells:
    reading.settle(transpose=None)
    with TemporaryDirectory(prefix="eigenlens-") as folder:
        table = table_from(module, file, Path(folder), reading)
    if table is None or not table.is_sound:
        raise ReadError(f"{reading.name} is damaged or cut short, or holds what cannot be read. {remedy}.")
    if table.unread:
        names = listed([quoted(name) for name in table.unread])
        reading.warn("nested-columns", f"Columns that hold neither numbers nor text left out: {names}.")
    if not all(table.shape):
        raise ReadError(f"{reading.name} holds an empty table. {remedy}.")
    cells = _cells(table, reading)
    # Only what lies beside a matrix can have told which way round it is.
    return as_chosen(cells, reading) if reading.found.transpose is None else cells


read_statistics = partial(_read, "statistics", "Copy it again, name its --encoding, or export it as CSV")
read_r = partial(_read, "r", "Copy it again, or save the table alone with saveRDS or write.csv")
read_matlab = partial(_read, "matlab", "Copy it again, or save the table with writetable or writematrix")
read_h5ad = partial(_read, "h5ad", "Copy it again, or save the table as CSV")


def _cells(table: Table, reading: Reading) -> Cells:
    vectors = [Vector("sample" if reading.found.transpose else "row name", texts=table.rows)] * bool(
        table.rows
    ) + table.vectors
    cells = Cells([], [])
    if vectors:
        frame = pl.DataFrame({str(at): _series(vector) for at, vector in enumerate(vectors)})
        cells = cells_of_frames(iter([frame]), frame.height, reading)
        cells.names = [vector.name for vector in vectors]
        cells.abouts = {at: vector.label for at, vector in enumerate(vectors) if vector.label}
    if table.rows:
        cells.declared[0] = "text"
    if not table.matrices:
        return cells
    names = [name for matrix in table.matrices for name in _names(matrix, len(table.matrices) > 1)]
    if vectors and not any(names):
        # As they are called with nothing beside them, so that new rows need no classes to match.
        names = [f"column {number}" for number in range(1, len(names) + 1)]
    if vectors and reading.found.transpose is not None:
        _set_apart(cells, vectors, reading)
    parts = [matrix.values for matrix in table.matrices]
    values = (np.hstack(parts) if parts[1:] else parts[0]).astype(np.float64, copy=False)
    cells.titles = dict(enumerate(table.matrices[0].labels, len(vectors)))
    return with_matrix(cells, names, values, marks_in(values, reading), reading)


def _set_apart(cells: Cells, vectors: list[Vector], reading: Reading) -> None:
    state_roles(cells, reading)
    numeric = [at for at, vector in enumerate(vectors) if vector.numbers is not None and cells.roles[at] != "id"]
    if len(numeric) == 1 and "target" not in cells.roles.values():
        cells.roles[numeric[0]] = "target"
    if names := [quoted(vectors[at].name) for at in numeric]:
        text = f"Saved beside the matrix, and so left out of the features: {listed(names)}."
        reading.note("guessed-role", f"{text} To change that, use the Data tab or --feature.")


def _names(matrix: Matrix, is_one_of_several: bool) -> list[str]:
    if not matrix.columns and not matrix.name:
        return [""] * matrix.values.shape[1]
    return matrix.full_names if is_one_of_several or not matrix.columns else matrix.columns


def _series(vector: Vector) -> pl.Series:
    if vector.numbers is not None:
        return pl.Series(vector.numbers)
    texts = strings(vector.texts)
    return texts if vector.levels is None else texts.cast(pl.Enum(list(dict.fromkeys([*vector.levels, ""]))))
