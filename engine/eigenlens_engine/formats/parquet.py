"""Parquet files."""

from typing import BinaryIO

import polars as pl

from eigenlens_engine.core import limits
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.core.notices import listed
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.typed import as_chosen, cells_of_frames
from eigenlens_engine.formats.reading import Reading

_CELLS_AT_ONCE = 8_000_000
_FEWEST_ROWS_AT_ONCE = 1000


def read_parquet(file: BinaryIO, reading: Reading) -> Cells:
    try:
        table = pl.scan_parquet(getattr(file, "name", file), glob=False, hive_partitioning=False)
        schema = table.collect_schema()
        n_rows = table.select(pl.len()).collect().item()
        limits.check_table(reading.name, n_rows, len(schema))
        if len(places := fit_columns(schema, reading)) < len(schema):
            table = table.select(pl.nth(places))
        step = max(_CELLS_AT_ONCE // max(len(schema), 1), _FEWEST_ROWS_AT_ONCE)
        frames = (table.slice(start, step).collect() for start in range(0, max(n_rows, 1), step))
        return as_chosen(cells_of_frames(frames, n_rows, reading), reading)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise ReadError(f"{reading.name} is a damaged Parquet file. Save or copy it again.") from error


def fit_columns(schema: pl.Schema, reading: Reading) -> list[int]:
    """The positions of the columns that a table can hold."""
    unfit = {name for name, dtype in schema.items() if dtype.is_nested() or dtype == pl.Binary}
    if unfit:
        reading.warn("nested-columns", f"Columns of lists or bytes left out: {listed(sorted(unfit))}.")
    return [at for at, name in enumerate(schema) if name not in unfit]
