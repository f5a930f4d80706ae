"""The bulk of a large text file, whose lines are all alike, read by polars without a look at each cell."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.formats.guess.footer import SUBTOTAL
from eigenlens_engine.formats.parsing.cells import as_slice
from eigenlens_engine.formats.parsing.rows import Lines
from eigenlens_engine.formats.parsing.spellings import strings

_MOST_COLUMNS = 1000  # polars pays for each column, so past this the flat way is faster


@dataclass(frozen=True, eq=False)
class Regular:
    values: Floats  # of every column, but NaN in the unread ones
    unread: pl.Series  # column after column
    unread_columns: Ints


def read_regular(lines: Lines, is_unusual: Bools, is_comma: Bools) -> Regular | None:
    """None if anything is out of the ordinary. The unusual columns are left as text."""
    width = len(is_unusual)
    plain, others = np.flatnonzero(~is_unusual), np.flatnonzero(is_unusual).astype(np.int32)
    if not len(plain) or width > _MOST_COLUMNS or lines.n_cells != len(lines) * width:
        return None
    has_comma = bool(is_comma[plain].any())
    # Even with a decimal comma, polars would read 1.234 as a fraction.
    if has_comma and (not is_comma[plain].all() or b"." in lines.data):
        return None
    schema = {str(at): pl.String if unusual else pl.Float64 for at, unusual in enumerate(is_unusual)}
    try:
        frame = pl.read_csv(
            lines.data, has_header=False, separator=lines.separator, schema=schema, decimal_comma=has_comma
        )
    except pl.exceptions.PolarsError:
        return None
    texts = [frame.drop_in_place(str(at)) for at in others]
    numbers = frame.to_numpy()
    is_read = np.isfinite(numbers)
    n_read = numbers.size - (0 if is_read.all() else sum(frame.null_count().row(0)))
    # Rows with no number, and “nan” or “inf”, need the closer look.
    if len(frame) != len(lines) or np.count_nonzero(is_read) != n_read or not is_read.any(axis=1).all():
        return None
    values = np.empty((len(frame), width))
    values[:, as_slice(plain)], values[:, others] = numbers, np.nan
    unread = pl.concat([strings([]), *texts], rechunk=True).fill_null("").str.strip_chars()
    return None if unread.str.contains(SUBTOTAL).any() else Regular(values, unread, others)
