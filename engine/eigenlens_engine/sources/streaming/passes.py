"""One pass over the spans, here or on a cluster. Results come in the spans' order, so their sum is repeatable."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from eigenlens_engine.core.progress import Progress
from eigenlens_engine.sources.streaming.spans import Span

Result = TypeVar("Result")
Work = Callable[[Span, Progress], Result]


def results_of(
    work: Work[Result], spans: Sequence[Span], scheduler: str, progress: Progress, activity: str
) -> Iterator[Result]:
    """`work` has to be plain data and module-level functions, since a cluster's workers are sent it."""
    bounds = np.cumsum([0, *(span.n_bytes for span in spans)])
    bounds /= bounds[-1] or 1

    def report(number: int, share: float | None = None) -> None:
        progress(float(bounds[number] + (share or 0) * (bounds[number + 1] - bounds[number])), activity)

    if scheduler:
        from eigenlens_engine.sources.streaming.cluster import results_on_cluster

        yield from results_on_cluster(work, spans, scheduler, report)
        return
    for number, span in enumerate(spans):
        yield work(span, lambda share, _, number=number: report(number, share))  # type: ignore[misc]
