"""Sums over all rows of a streamed table, with the recipe's derived columns, roles, exclusions and filters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import TypeVar, cast

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.errors import LimitError
from eigenlens_engine.core.notices import Fix
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.formats.parsing.cells import Words
from eigenlens_engine.prepare.rows import passing_rows
from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.settings.derived import DerivedColumn
from eigenlens_engine.settings.preparation import RowFilter
from eigenlens_engine.sources.derived.columns import with_derived
from eigenlens_engine.sources.loading import source_stream
from eigenlens_engine.sources.streaming.opening import Stream
from eigenlens_engine.sources.streaming.passes import merged, results_of
from eigenlens_engine.sources.streaming.schema import Schema
from eigenlens_engine.sources.streaming.spans import Span, read_span
from eigenlens_engine.stages import Run

Sum = TypeVar("Sum")


@dataclass(frozen=True, eq=False)
class Sieve:
    """Which rows take part."""

    excluded: Ints
    filters: tuple[RowFilter, ...] = ()
    required: tuple[tuple[str, ...], ...] = ()  # sets of columns in which a row must have values

    def sifted(self, data: Dataset) -> tuple[Dataset, Ints]:
        """The rows that pass, and how many were lost to the exclusions, each filter and each required set."""
        tests = [~np.isin(data.row_ids, self.excluded), *(_passing(data, one) for one in self.filters)]
        tests += [_complete(data, names) for names in self.required]
        passed = np.logical_and.accumulate(tests)
        lost = -np.diff(passed.sum(axis=1), prepend=data.n_samples)
        return data.take(np.flatnonzero(passed[-1])) if lost.any() else data, lost


def _passing(data: Dataset, row_filter: RowFilter) -> Bools:
    column, value = data.column(row_filter.column), row_filter.value.strip()
    if column.kind != "number" and value not in column.labels:
        # A chunk knows only its own labels of a column of names.
        data = replace(data, columns=(replace(column, labels=(*column.labels, value)),))
    return passing_rows(data, row_filter)


def _complete(data: Dataset, names: tuple[str, ...]) -> Bools:
    gaps = (np.isnan(data.values(data.column(name))) for name in names)
    return ~reduce(np.logical_or, gaps, np.zeros(data.n_samples, dtype=bool))


@dataclass(frozen=True, eq=False)
class Chunks:
    """Turns a span into parts of the full table."""

    schema: Schema
    derived: tuple[DerivedColumn, ...]
    columns: tuple[Column, ...]  # with their roles

    def each(self, use: Callable[[Dataset], None], span: Span, progress: Progress) -> None:
        next_row = span.first_row

        def consume(values: Floats, words: Words) -> None:
            nonlocal next_row
            data = with_derived(self.schema.dataset(values, words, next_row), self.derived)
            next_row += len(values)
            pairs = zip(self.columns, data.columns, strict=True)
            columns = (own if own.kind == "number" else replace(own, labels=read.labels) for own, read in pairs)
            # Overflow is looked for once, in the variances.
            with np.errstate(over="ignore", invalid="ignore"):
                use(replace(data, columns=tuple(columns)))

        read_span(span, consume, progress)


def stream_of(run: Run) -> Stream:
    stream = source_stream(run)
    assert stream is not None
    return stream


def chunks_of(run: Run) -> Chunks:
    if run.read(lambda recipe: recipe.text.column):
        raise LimitError(
            "Features of texts cannot be streamed. Do without them, or raise the memory limit.",
            fix=Fix("Do without them", (("text.column", None),)),
        )
    columns = tuple(replace(column, labels=()) for column in full_table(run).columns)
    return Chunks(stream_of(run).schema, run.read(lambda recipe: recipe.derived), columns)


def sum_over_table(
    run: Run, summarise: Callable[[Dataset], Sum], activity: str, progress: Progress | None = None
) -> Sum:
    """The sum, as `merged` takes it, of `summarise` over the chunks of the full table."""
    stream, work = stream_of(run), partial(_sum_over_span, chunks_of(run), summarise)
    with np.errstate(over="ignore", invalid="ignore"):
        sums = results_of(work, stream.spans, stream.scheduler, progress or run.progress, activity)
        return cast(Sum, reduce(merged, sums))


def sum_over_rows(
    run: Run, sieve: Sieve, summarise: Callable[[Dataset], Sum], activity: str, progress: Progress | None = None
) -> Sum:
    """The same over the rows that take part, of which there must be some."""
    total = sum_over_table(run, partial(_of_sifted, sieve, summarise), activity, progress)
    assert total is not None
    return total


def _of_sifted(sieve: Sieve, summarise: Callable[[Dataset], Sum], data: Dataset) -> Sum | None:
    kept, _ = sieve.sifted(data)
    return summarise(kept) if kept.n_samples else None


def _sum_over_span(chunks: Chunks, summarise: Callable[[Dataset], Sum], span: Span, progress: Progress) -> Sum | None:
    total = None

    def add(data: Dataset) -> None:
        nonlocal total
        total = merged(total, summarise(data))

    chunks.each(add, span, progress)
    return total
