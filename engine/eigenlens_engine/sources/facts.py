"""What was read, in figures."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset, Kind, Role
from eigenlens_engine.core.notices import counted
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.core.rows import Rows

_CELLS_AT_ONCE = 1_000_000


class ColumnFacts(NamedTuple):
    name: str
    role: Role
    kind: Kind
    unit: str
    n_missing: int
    mean: float | None  # of the values read; None unless there is a number


def column_facts(rows: Rows[Dataset], progress: Progress = silent) -> list[ColumnFacts]:
    n_rows = rows.count(progress)
    # Scaled by a power of two, which is exact, so that a sum of huge values cannot overflow.
    scale = 2.0 ** n_rows.bit_length()
    n_present, shares, n_unlabelled = rows.sum(partial(_tally, scale), progress, "Counting all rows")
    means = (shares / np.maximum(n_present, 1) * scale).tolist()
    n_missing = {True: (n_rows - n_present).tolist(), False: n_unlabelled.tolist()}
    facts = []
    for column in rows.sample.columns:
        missing = n_missing[column.kind == "number"][column.slot]
        mean = means[column.slot] if column.kind == "number" and missing < n_rows else None
        facts.append(ColumnFacts(column.name, column.role, column.kind, column.unit, missing, mean))
    return facts


def _tally(scale: float, data: Dataset) -> tuple[Ints, Floats, Ints]:
    width = data.numbers.shape[1]
    n_present, shares = np.zeros(width, dtype=int), np.zeros(width)
    step = max(_CELLS_AT_ONCE // max(width, 1), 1)
    for start in range(0, data.n_samples, step):
        chunk = data.numbers[start : start + step]
        n_present += (~np.isnan(chunk)).sum(axis=0)
        shares += np.nansum(chunk / scale, axis=0)
    return n_present, shares, (data.codes < 0).sum(axis=0)


def size_sentence(data: Dataset, columns: Sequence[ColumnFacts], n_rows: int | None = None) -> str:
    n_missing = sum(column.n_missing for column in columns if column.role == "feature")
    missing = counted(n_missing, "missing value") if n_missing else "no missing values"
    target = f" The target is “{data.target.name}”." if data.target else ""
    samples = counted(n_rows or data.n_samples, "sample")
    return f"{samples}, {counted(len(data.features), 'feature')}, {missing}.{target}"
