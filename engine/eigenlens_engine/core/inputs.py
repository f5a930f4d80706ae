"""Arrays and data frames, as callers of the Python functions hand them over."""

from typing import Any

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import counted, listed


def column_names(table: Any) -> tuple[str, ...] | None:
    return tuple(str(name) for name in table.columns) if hasattr(table, "columns") else None


def as_matrix(table: Any) -> Floats:
    """Samples by features in float64, with NaN for missing values. Such an array is not copied."""
    try:
        if np.iscomplexobj(table):
            raise TypeError("it holds complex numbers")
        is_pandas = hasattr(table, "iloc")
        values = table.to_numpy(dtype=np.float64, na_value=np.nan) if is_pandas else np.asarray(table, np.float64)
    except (TypeError, ValueError) as error:
        others = table.select_dtypes(exclude=["number", "bool"]).columns if hasattr(table, "select_dtypes") else ()
        cause = f"leave out {listed([str(name) for name in others])}" if len(others) else str(error)
        raise DataError(f"X must hold real numbers only: {cause}.") from error
    if values.ndim != 2:
        raise DataError(f"X must be a table of samples by features, but has the shape {values.shape}.")
    return values


def as_fitted(table: Any, names: tuple[str, ...] | None, width: int) -> Floats:
    """New rows for a fit. The columns of a data frame are matched by name."""
    given = column_names(table)
    if names and given and given != names:
        labels = dict(zip(given, table.columns, strict=True))
        if absent := [name for name in names if name not in labels]:
            raise DataError(f"X lacks {counted(len(absent), 'column')} of the fit: {listed(absent)}.")
        table = table[[labels[name] for name in names]]
    values = as_matrix(table)
    if values.shape[1] != width:
        raise DataError(f"X has {counted(values.shape[1], 'column')}, but the fit had {width:,}.")
    if not np.isfinite(values).all():
        raise DataError("X has missing or infinite values. Fill them in or leave those rows out.")
    return values
