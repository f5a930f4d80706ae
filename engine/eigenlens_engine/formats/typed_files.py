"""Parquet and NumPy files, whose columns come with their types."""

import math
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np
import polars as pl
import polars.selectors as cs
from numpy.typing import NDArray

from eigenlens_engine.core import limits
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.core.notices import listed
from eigenlens_engine.formats.parsing.body import read_rows
from eigenlens_engine.formats.parsing.cells import Cells, Words, words_of
from eigenlens_engine.formats.parsing.parser import Parser
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.parsing.spellings import plain_numbers, strings
from eigenlens_engine.formats.parsing.transposing import transposed
from eigenlens_engine.formats.reading import Reading, quoted
from eigenlens_engine.formats.workbooks import sheet_named

_CELLS_AT_ONCE = 8_000_000
_FEWEST_ROWS_AT_ONCE = 1000
_PANDAS_INDEX = "__index_level_0__"


def read_parquet(file: Path | BinaryIO, reading: Reading) -> Cells:
    try:
        table = pl.scan_parquet(file, glob=False, hive_partitioning=False)
        schema = table.collect_schema()
        n_rows = table.select(pl.len()).collect().item()
        limits.check_table(reading.name, n_rows, len(schema))
        if len(places := fit_columns(schema, reading)) < len(schema):
            table = table.select(pl.nth(places))
        step = max(_CELLS_AT_ONCE // max(len(schema), 1), _FEWEST_ROWS_AT_ONCE)
        frames = (table.slice(start, step).collect() for start in range(0, max(n_rows, 1), step))
        return _turned(cells_of_frames(frames, n_rows, reading), reading)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise ReadError(f"{reading.name} is a damaged Parquet file. Save or copy it again.") from error


def fit_columns(schema: pl.Schema, reading: Reading) -> list[int]:
    """The positions of the columns that a table can hold."""
    unfit = {name for name, dtype in schema.items() if dtype.is_nested() or dtype == pl.Binary}
    if unfit:
        reading.warn("nested-columns", f"Columns of lists or bytes left out: {listed(sorted(unfit))}.")
    return [at for at, name in enumerate(schema) if name not in unfit]


def read_npy(file: BinaryIO, reading: Reading) -> Cells:
    _shape(file, reading)
    file.seek(0)
    return _turned(cells_of_array(_load(file, reading), reading), reading)


def read_npz(archive: zipfile.ZipFile, reading: Reading) -> Cells:
    """The largest matrix, with each vector that has a value for every row, and one that names the columns."""
    shapes = {}
    for member in archive.namelist():
        if member.endswith(".npy"):
            with archive.open(member) as file:
                shapes[member.removesuffix(".npy")] = _shape(file, reading)
    reading.sheets = tuple(shapes)
    size = sum(member.file_size for member in archive.infolist())
    limits.check_bytes(reading.name, size, limits.MOST_TEXT_BYTES)
    if {"indptr", "format"} <= shapes.keys():
        raise ReadError(f"{reading.name} holds a sparse matrix. Save it as an ordinary array, with toarray().")
    largest = max(shapes, key=lambda name: (len(shapes[name]) == 2, math.prod(shapes[name])))
    chosen = sheet_named(largest if reading.options.sheet is None else reading.options.sheet, reading)

    def load(name: str) -> NDArray[Any]:
        reading.report(None)
        with archive.open(f"{name}.npy") as file:
            return _load(file, reading)

    cells = _turned(cells_of_array(load(chosen), reading), reading)
    if len(shapes[chosen]) == 1 and not any(cells.names):
        cells.names = [chosen]
    n_columns = len(cells.names)
    unused = []
    for name in [name for name in shapes if name != chosen]:
        is_naming = any(word in name.lower() for word in ("feature", "column", "var")) or cells.n_rows != n_columns
        if shapes[name] == (n_columns,) and is_naming and not any(cells.names[:n_columns]):
            cells.names[:n_columns] = map(str, load(name).astype(str))
        elif shapes[name] in ((cells.n_rows,), (cells.n_rows, 1)):
            _append_column(cells, name, load(name).ravel(), is_annotation=len(shapes[chosen]) == 2)
        else:
            unused.append(quoted(name))
    if unused and reading.options.sheet is None:
        reading.note(
            "sheet", f"The array {quoted(chosen)} was read. For {listed(unused)}, use Import options or --sheet."
        )
    return cells


def _shape(file: IO[bytes], reading: Reading) -> tuple[int, ...]:
    """From the header alone, so that an array past the limits is never unpacked."""
    try:
        is_first_version = np.lib.format.read_magic(file) == (1, 0)
        read_header = np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
        shape, _, dtype = read_header(file)
    except ValueError as error:
        raise ReadError(f"{reading.name} is a damaged NumPy file. Save it again.") from error
    limits.check_table(reading.name, shape[0] if shape else 1, math.prod(shape[1:]))
    limits.check_bytes(reading.name, math.prod(shape) * dtype.itemsize, limits.MOST_TEXT_BYTES)
    return shape


def _load(file: IO[bytes], reading: Reading) -> NDArray[Any]:
    try:
        return np.lib.format.read_array(file, allow_pickle=False)
    except ValueError as error:
        if "allow_pickle" in str(error):
            cause = "holds Python objects, which are not safe to load. Save it as numbers or as strings"
            raise ReadError(f"{reading.name} {cause}.") from error
        raise ReadError(f"{reading.name} is a damaged NumPy file. Save it again.") from error


def cells_of_array(array: NDArray[Any], reading: Reading) -> Cells:
    if array.dtype.names and array.ndim == 1 and not any(array.dtype[name].shape for name in array.dtype.names):
        frame = pl.DataFrame({name: _series(array[name]) for name in array.dtype.names})
        return cells_of_frames(iter([frame]), len(array), reading)
    if array.dtype.kind not in "fiubUS" or array.size == 0 or array.ndim == 0:
        raise ReadError(f"{reading.name} holds no table of real numbers, but {array.dtype} of shape {array.shape}.")
    if array.ndim > 2:
        reading.note("flattened", f"The array of shape {array.shape} was read as {len(array):,} samples, flattened.")
    array = array.reshape(len(array), -1)
    if array.dtype.kind in "US":
        rows = Rows(_series(array.ravel()).str.strip_chars(), np.full(len(array), array.shape[1]), 0)
        plain = replace(reading, options=replace(reading.options, transpose=False))
        return read_rows(iter([rows]), plain)
    cells = Cells([""] * array.shape[1], [""] * array.shape[1])
    values = array.astype(np.float64, copy=False)
    cells.add(reading.name, values, *_marks(values, reading))
    return cells


def _series(vector: NDArray[Any]) -> pl.Series:
    if vector.dtype.kind in "fiub":
        return pl.Series(vector.astype(np.float64))
    return strings(
        (np.char.decode(vector, errors="replace") if vector.dtype.kind == "S" else vector.astype(str)).tolist()
    )


def _append_column(cells: Cells, name: str, vector: NDArray[Any], is_annotation: bool) -> None:
    series = _series(vector)
    values = plain_numbers(series)
    if series.dtype == pl.String:
        cells.words.append(words_of(series, len(cells.names)))
    elif is_annotation:
        cells.annotations = range(cells.annotations.start or len(cells.names), len(cells.names) + 1)
    cells.parts = [np.column_stack([cells.take_block(np.arange(len(cells.names))), values])]
    cells.names.append(name)
    cells.units.append("")


def cells_of_frames(frames: Iterator[pl.DataFrame], n_rows: int, reading: Reading) -> Cells:
    cells = None
    parsers: dict[int, Parser] = {}
    for frame in frames:
        if cells is None:
            cells = Cells(["row name" if name == _PANDAS_INDEX else name for name in frame.columns], [""] * frame.width)
        reading.report(cells.n_rows / max(n_rows, 1))
        dtypes = frame.dtypes
        numeric = [at for at, dtype in enumerate(dtypes) if dtype.is_numeric()]
        values = np.empty(frame.shape, order="F")
        if any(dtypes[at] != pl.Float64 for at in numeric):
            frame = frame.cast({cs.numeric(): pl.Float64})
        for at, series in enumerate(frame.get_columns()):
            values[:, at] = series.to_numpy() if dtypes[at].is_numeric() else np.nan
        words = _marks(values, reading)
        for at in sorted(set(range(frame.width)) - set(numeric)):
            series = frame.to_series(at)
            texts = series.dt.to_string() if series.dtype.is_temporal() else series.cast(pl.String)
            if series.dtype != pl.String or not len(texts):
                cells.declared |= {} if series.dtype.is_temporal() else {at: "category"}
                words.append(words_of(texts, at))
                continue
            # Numbers are often stored as text, with all the spellings that a CSV file has.
            rows = Rows(texts.fill_null("").str.strip_chars(), np.ones(len(texts), dtype=np.int64), 0)
            parser = parsers[at] = parsers.get(at) or Parser(rows, 1, reading, np.zeros(1, dtype=bool))
            values[:, at : at + 1], spelled = parser.parse(rows)
            words.append(replace(spelled, columns=spelled.columns + at))
        cells.add(reading.name, values, *words)
        if cells.n_rows < n_rows and reading.has_enough(cells.n_rows * frame.width):
            break
    return cells or Cells([], [])


def _marks(values: Floats, reading: Reading) -> list[Words]:
    """Infinities, and numbers that the user named as missing marks, become NaN and are kept as words."""
    found = []
    marks = reading.options.missing_marks
    sought = [("inf", np.inf), ("-inf", -np.inf)] if np.isinf(values).any() else []
    sought += zip(marks, plain_numbers(strings(marks)), strict=True) if marks else ()
    for text, value in sought:
        if (is_marked := values == value).any():
            values[is_marked] = np.nan
            rows, columns = np.nonzero(is_marked)
            found.append(Words(rows, columns, np.zeros(len(rows), dtype=np.int32), strings([text])))
    return found


def _turned(cells: Cells, reading: Reading) -> Cells:
    options = reading.options
    reading.settle(transpose=bool(options.transpose))
    return transposed(cells, options.annotation_rows or 0, reading) if options.transpose and cells.n_rows else cells
