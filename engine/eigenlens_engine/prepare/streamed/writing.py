"""A table with a line for each row of a streamed source, written to disk a chunk at a time."""

import codecs
import io
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import WriteError
from eigenlens_engine.core.files import replacing
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.core.tables import Cells, ResultTable, inert, is_ascii, row_columns
from eigenlens_engine.prepare.streamed.rows import Sieve, chunks_of, stream_of
from eigenlens_engine.sources.streaming.passes import results_of
from eigenlens_engine.stages import Run

Figures = Callable[[Dataset], list[tuple[str, Cells]]]


def with_all_rows(run: Run, sampled: ResultTable, sieve: Sieve, figures: Figures) -> ResultTable:
    """`sampled` holds the row columns and then the `figures` of the sample's rows."""
    spans, chunks = stream_of(run).spans, chunks_of(run)

    def write_all(path: Path, progress: Progress) -> None:
        with replacing(path) as draft, draft.open("wb") as file:
            file.write(b"" if is_ascii(sampled) else codecs.BOM_UTF8)
            _append(file, [[name] for name, _ in sampled.columns])

            def append(data: Dataset) -> None:
                if (data := sieve.sifted(data)[0]).n_samples:
                    _append(file, [cells for _, cells in [*row_columns(data), *figures(data)]])

            # Always on this computer, since that is where the file is wanted.
            list(results_of(partial(chunks.each, append), spans, "", progress, f"Writing {path.name}"))

    return replace(sampled, write_all=write_all)


def _append(file: BinaryIO, columns: list[Cells]) -> None:
    frame = pl.DataFrame([_series(str(place), cells) for place, cells in enumerate(columns)])
    lines = io.BytesIO()
    frame.write_csv(lines, include_header=False, line_terminator="\r\n")
    try:
        file.write(lines.getbuffer())
    except OSError as error:
        # Named here, or the reader that called would blame the file that it reads.
        raise WriteError(f"Could not write the table: {error.strerror or error}. Choose another place.") from error


def _series(name: str, cells: Cells) -> pl.Series:
    if isinstance(cells, np.ndarray) and cells.dtype != object:
        return pl.Series(name, cells, nan_to_null=True)
    safe = {cell: inert(cell) for cell in set(cells)}
    return pl.Series(name, [safe[cell] for cell in cells], dtype=pl.String)
