"""What was read, in figures and as a table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eigenlens_engine.core.dataset import Dataset, Kind, Role
from eigenlens_engine.core.notices import counted
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.sources.loading import source_stream
from eigenlens_engine.stages import Run

_CELLS_AT_ONCE = 1_000_000


class ColumnFacts(NamedTuple):
    name: str
    role: Role
    kind: Kind
    unit: str
    n_missing: int
    mean: float | None  # of the values read; None unless there is a number


def column_facts(data: Dataset) -> list[ColumnFacts]:
    width = data.numbers.shape[1]
    n_present, shares = np.zeros(width, dtype=int), np.zeros(width)
    step = max(_CELLS_AT_ONCE // max(width, 1), 1)
    # Scaled by a power of two, which is exact, so that a sum of huge values cannot overflow.
    scale = 2.0 ** data.n_samples.bit_length()
    for start in range(0, data.n_samples, step):
        chunk = data.numbers[start : start + step]
        n_present += (~np.isnan(chunk)).sum(axis=0)
        shares += np.nansum(chunk / scale, axis=0)
    means = (shares / np.maximum(n_present, 1) * scale).tolist()
    n_missing = {True: (data.n_samples - n_present).tolist(), False: (data.codes < 0).sum(axis=0).tolist()}
    facts = []
    for column in data.columns:
        missing = n_missing[column.kind == "number"][column.slot]
        mean = means[column.slot] if column.kind == "number" and missing < data.n_samples else None
        facts.append(ColumnFacts(column.name, column.role, column.kind, column.unit, missing, mean))
    return facts


def source_facts(run: Run) -> tuple[int, list[ColumnFacts]]:
    """The number of rows and the facts of the whole source, even if only a sample of it is in memory."""
    if stream := source_stream(run):
        from eigenlens_engine.prepare.streamed.facts import whole_facts

        return stream.n_rows, whole_facts(run)
    return full_table(run).n_samples, column_facts(full_table(run))


def size_sentence(data: Dataset, columns: Sequence[ColumnFacts], n_rows: int | None = None) -> str:
    n_missing = sum(column.n_missing for column in columns if column.role == "feature")
    missing = counted(n_missing, "missing value") if n_missing else "no missing values"
    target = f" The target is “{data.target.name}”." if data.target else ""
    samples = counted(n_rows or data.n_samples, "sample")
    return f"{samples}, {counted(len(data.features), 'feature')}, {missing}.{target}"


def columns_table(columns: Sequence[ColumnFacts]) -> ResultTable:
    titles = ("column", "role", "kind", "unit", "missing", "mean")
    return ResultTable("Columns", list(zip(titles, zip(*columns, strict=True), strict=True)))


def tables(run: Run) -> list[ResultTable]:
    return [columns_table(source_facts(run)[1])]
