"""Which rows take part: those that are not excluded, pass the filters and, if asked, are complete."""

from itertools import compress

import numpy as np

from eigenlens_engine.core.arrays import Bools
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.notices import listed
from eigenlens_engine.maths.columns import missing_counts, missing_in_rows
from eigenlens_engine.prepare.preparer import too_sparse
from eigenlens_engine.settings.preparation import Preparation, RowFilter, Test

_COMPARISONS: dict[Test, np.ufunc] = {
    "=": np.equal,
    "≠": np.not_equal,
    "<": np.less,
    "≤": np.less_equal,
    ">": np.greater,
    "≥": np.greater_equal,
}


def passing_rows(data: Dataset, row_filter: RowFilter) -> Bools:
    column = data.column(row_filter.column)
    values = data.values(column)
    present = ~np.isnan(values)
    if row_filter.test not in _COMPARISONS:
        return present if row_filter.test == "is present" else ~present
    return present & _COMPARISONS[row_filter.test](values, _compared_value(column, row_filter))


def _compared_value(column: Column, row_filter: RowFilter) -> float:
    text = row_filter.value.strip()
    if column.kind == "number":
        try:
            return float(text.replace("−", "-"))
        except ValueError:
            raise SettingsError(f"“{text}” is not a number. Write it like 1250.5, without a comma.") from None
    if row_filter.test not in ("=", "≠") and column.kind != "date":
        raise SettingsError(f"“{column.name}” holds labels, which have no order. Use = or ≠.")
    if text not in column.labels:
        raise SettingsError(f"“{column.name}” has no value “{text}”. It has {listed(column.labels)}.")
    return column.labels.index(text)


def complete_rows(data: Dataset, settings: Preparation) -> Bools:
    """The rows with a value in every feature, leaving aside the features that are too sparse to be used."""
    gaps = missing_counts(data, data.features)
    gappy = list(compress(data.features, (gaps > 0) & ~too_sparse(gaps, data.n_samples, settings)))
    return missing_in_rows(data, gappy) == 0
