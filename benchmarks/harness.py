"""Timing and memory, always beside a peer in the same run."""

import gc
import time
import tracemalloc
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def timed(work: Callable[[], Result], repeats: int = 3) -> tuple[float, Result]:
    """The best of several wall-clock times, in seconds, and the result."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def extra_megabytes(work: Callable[[], object]) -> float:
    """The peak of what Python and numpy allocate during the work."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def print_ratio(job: str, ours: float, peer_name: str, peer: float, target: float | None = None) -> None:
    verdict = "" if target is None else f"  (target {target:g}x: {'met' if peer / ours >= target else 'MISSED'})"
    print(f"{job}: {ours:.3g} s; {peer_name} {peer:.3g} s; {peer / ours:.1f}x{verdict}", flush=True)
