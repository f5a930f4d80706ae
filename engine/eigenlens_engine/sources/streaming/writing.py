"""A table with a line for each row, written a chunk at a time if the rows are not all in memory."""

import codecs
import io
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from eigenlens_engine.core.errors import WriteError
from eigenlens_engine.core.files import replacing
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.core.rows import Chunk, Rows
from eigenlens_engine.core.tables import Cells, ResultTable, inert, is_ascii


def table_of_rows(title: str, rows: Rows[Chunk], columns: Callable[[Chunk], list[tuple[str, Cells]]]) -> ResultTable:
    """It holds the `columns` of `rows.sample`. Saved as CSV, it has those of all rows."""
    sampled = ResultTable(title, columns(rows.sample))

    def write_all(path: Path, progress: Progress) -> None:
        with replacing(path) as draft, draft.open("wb") as file:
            file.write(b"" if is_ascii(sampled) else codecs.BOM_UTF8)
            _append(file, [[name] for name, _ in sampled.columns])
            rows.each(lambda chunk: _append(file, [c for _, c in columns(chunk)]), progress, f"Writing {path.name}")

    return sampled if rows.is_one_chunk else replace(sampled, write_all=write_all)


def _append(file: BinaryIO, columns: list[Cells]) -> None:
    import polars as pl

    def series(name: str, cells: Cells) -> pl.Series:
        if isinstance(cells, np.ndarray) and cells.dtype != object:
            return pl.Series(name, cells, nan_to_null=True)
        safe = {cell: inert(cell) for cell in set(cells)}
        return pl.Series(name, [safe[cell] for cell in cells], dtype=pl.String)

    lines = io.BytesIO()
    frame = pl.DataFrame([series(str(place), cells) for place, cells in enumerate(columns)])
    frame.write_csv(lines, include_header=False, line_terminator="\r\n")
    try:
        file.write(lines.getbuffer())
    except OSError as error:
        # Named here, or the reader that called would blame the file that it reads.
        raise WriteError(f"Could not write the table: {error.strerror or error}. Choose another place.") from error
