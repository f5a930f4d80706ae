"""Which rows take part: those that are neither excluded nor controls, pass the filters and, if asked, are complete."""

from dataclasses import dataclass, replace

import numpy as np

from eigenlens_engine.core.arrays import Bools, Ints
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.notices import listed
from eigenlens_engine.maths.columns import missing_in_rows
from eigenlens_engine.prepare.controls import NOUNS, marked_rows
from eigenlens_engine.settings.preparation import Control, Marking, RowFilter, Test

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


@dataclass(frozen=True, eq=False)
class Sieve:
    excluded: Ints
    filters: tuple[RowFilter, ...]
    required: tuple[Column, ...] = ()  # in which a row must have values
    controls: tuple[tuple[Control, Marking], ...] = ()

    def failures(self, data: Dataset) -> Ints:
        """0 for a row that takes part; else the first test that it fails: exclusion, QC, blank, each filter, gaps."""
        marked = {kind: marked_rows(data, marking, kind) for kind, marking in self.controls}
        tests = [
            ~np.isin(data.row_ids, self.excluded),
            *(~marked.get(kind, np.zeros(data.n_samples, bool)) for kind in NOUNS),
        ]
        tests += [_passing_in_chunk(data, one) for one in self.filters]
        tests += [missing_in_rows(data, self.required) == 0] if self.required else []
        failed = np.zeros(data.n_samples, dtype=np.intp)
        for number, passed in reversed(list(enumerate(tests, 1))):
            failed[~passed] = number
        return failed

    def passing(self, data: Dataset) -> Bools:
        return self.failures(data) == 0

    def tally(self, data: Dataset) -> tuple[Ints, dict[Control, list[Dataset]]]:
        """How many rows fail each test, and the controls themselves."""
        failed = self.failures(data)
        places = {kind: np.flatnonzero(failed == number) for number, kind in enumerate(NOUNS, 2)}
        controls = {kind: [data.take(rows)] for kind, rows in places.items() if len(rows)}
        return np.bincount(failed, minlength=len(self.filters) + 5), controls


def _passing_in_chunk(data: Dataset, row_filter: RowFilter) -> Bools:
    column, value = data.column(row_filter.column), row_filter.value.strip()
    if column.kind != "number" and value not in column.labels:
        # A chunk knows only its own labels of a column of names.
        data = replace(data, columns=(replace(column, labels=(*column.labels, value)),))
    return passing_rows(data, row_filter)
