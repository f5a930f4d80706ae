"""A streamed table as `Rows`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.core.rows import Rows, merged
from eigenlens_engine.formats.parsing.cells import Words
from eigenlens_engine.sources.streaming.opening import Stream
from eigenlens_engine.sources.streaming.passes import results_of
from eigenlens_engine.sources.streaming.schema import Schema
from eigenlens_engine.sources.streaming.spans import Span, read_span


def streamed_rows(stream: Stream) -> Rows[Dataset]:
    unlisted = frozenset(column.name for column in stream.schema.columns if stream.schema.is_crowded(column))
    return Rows(stream.sample, _Passes(stream), stream.n_rows, stream.budget, unlisted)


@dataclass(frozen=True, eq=False)
class _Passes:
    stream: Stream

    def __call__(self, part: Callable[[Dataset], Any], progress: Progress, activity: str, here: bool) -> Any:
        stream, work = self.stream, partial(_sum_over_span, self.stream.schema, part)
        sums = results_of(
            work, stream.spans, "" if here else stream.scheduler, progress, activity or "Reading all rows"
        )
        with np.errstate(over="ignore", invalid="ignore"):
            return reduce(merged, sums)


def _sum_over_span(schema: Schema, part: Callable[[Dataset], Any], span: Span, progress: Progress) -> Any:
    total, next_row = None, span.first_row

    def add(values: Floats, words: Words) -> None:
        nonlocal total, next_row
        data = schema.dataset(values, words, next_row)
        next_row += len(values)
        # Overflow is looked for once, in the variances.
        with np.errstate(over="ignore", invalid="ignore"):
            total = merged(total, part(data))

    read_span(span, add, progress)
    return total
