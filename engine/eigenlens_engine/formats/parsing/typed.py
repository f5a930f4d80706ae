"""Columns that come with their types, as a library hands them over."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl
import polars.selectors as cs

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import number_text
from eigenlens_engine.formats.guess.head import Head
from eigenlens_engine.formats.guess.orientation import has_variables_in_rows
from eigenlens_engine.formats.parsing.cells import Cells, Words, words_of
from eigenlens_engine.formats.parsing.parser import Parser
from eigenlens_engine.formats.parsing.pivoting import pivoted_if_long
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.parsing.spellings import plain_numbers, strings
from eigenlens_engine.formats.parsing.transposing import transposed
from eigenlens_engine.formats.reading import Reading

_HEAD_ROWS, _HEAD_COLUMNS = 250, 60
_PANDAS_INDEX = "__index_level_0__"


def cells_of_frames(frames: Iterator[pl.DataFrame], n_rows: int, reading: Reading) -> Cells:
    """A frame's categorical columns are labels, and an enum's come in its order."""
    cells = None
    parsers: dict[int, Parser] = {}
    for frame in frames:
        if cells is None:
            cells = Cells(["row name" if name == _PANDAS_INDEX else name for name in frame.columns], [""] * frame.width)
        reading.report(cells.n_rows / max(n_rows, 1))
        # polars would take a name such as * for a pattern.
        frame = frame.clone()
        frame.columns = [str(at) for at in range(frame.width)]
        # A float would round a long id, so it is read as its digits.
        wide = frame.select(cs.by_dtype(pl.Int64, pl.UInt64).max().cast(pl.Float64) > 2**53)
        if long := [series.name for series in wide if series[0]]:
            frame = frame.cast(dict.fromkeys(long, pl.String))
        dtypes = frame.dtypes
        numeric = [at for at, dtype in enumerate(dtypes) if dtype.is_numeric()]
        values = np.empty(frame.shape, order="F")
        if any(dtypes[at] != pl.Float64 for at in numeric):
            frame = frame.cast({cs.numeric(): pl.Float64})
        for at, series in enumerate(frame.get_columns()):
            values[:, at] = series.to_numpy() if dtypes[at].is_numeric() else np.nan
        words = marks_in(values, reading)
        for at in sorted(set(range(frame.width)) - set(numeric)):
            series = frame.to_series(at)
            texts = series.dt.to_string() if series.dtype.is_temporal() else series.cast(pl.String)
            if series.dtype != pl.String or not len(texts):
                cells.declared |= {} if series.dtype.is_temporal() else {at: "category"}
                if isinstance(series.dtype, pl.Enum):
                    cells.orders[at] = series.dtype.categories.to_list()
                words.append(words_of(texts, at))
                continue
            # Numbers are often stored as text, with all the spellings that a CSV file has.
            rows = Rows(texts.fill_null("").str.strip_chars(), np.ones(len(texts), dtype=np.int64), 0)
            parser = parsers[at] = parsers.get(at) or Parser(rows, [cells.names[at]], reading, np.zeros(1, dtype=bool))
            values[:, at : at + 1], spelled = parser.parse(rows)
            words.append(replace(spelled, columns=spelled.columns + at))
        cells.add(reading.name, values, *words)
        if cells.n_rows < n_rows and reading.has_enough(cells.n_rows * frame.width):
            break
    return cells or Cells([], [])


def marks_in(values: Floats, reading: Reading) -> list[Words]:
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


def as_chosen(cells: Cells, reading: Reading) -> Cells:
    """Turned round or pivoted if the user says so, or if a table with named rows shows it."""
    options = reading.options
    is_turned = options.transpose
    if is_turned is None and not options.as_version_1 and cells.words and not cells.roles:
        is_turned = has_variables_in_rows(_head(cells), 0, 1, cells.n_rows, reading)
    reading.settle(transpose=bool(is_turned))
    if is_turned and cells.n_rows:
        return transposed(cells, options.annotation_rows or 0, reading)
    return pivoted_if_long(cells, reading)


def _head(cells: Cells) -> Head:
    corner = cells.parts[0][:_HEAD_ROWS, :_HEAD_COLUMNS]
    texts = [[number_text(value) for value in row] for row in corner.tolist()]
    for part in cells.words:
        own = part.where((part.rows < len(corner)) & (part.columns < _HEAD_COLUMNS))
        for row, column, text in zip(own.rows, own.columns, own.texts.gather(own.codes), strict=True):
            texts[row][column] = text
    return Head.of(Rows.of([cells.names, *texts], 0))
