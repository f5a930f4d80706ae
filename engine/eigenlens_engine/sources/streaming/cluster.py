"""A pass on Dask distributed: one task a span. Dask places the tasks, and repeats those of a worker that is lost."""

import importlib.metadata
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from eigenlens_engine.core.errors import EigenlensError, ReadError
from eigenlens_engine.core.notices import Fix
from eigenlens_engine.core.progress import silent
from eigenlens_engine.sources.streaming.passes import Result, Work
from eigenlens_engine.sources.streaming.spans import Span
from eigenlens_engine.version import __version__

CONNECT_SECONDS = 3
WORKERLESS_SECONDS = 10
_POLL_SECONDS = 0.2
_TASKS_A_THREAD = 4  # enough to keep the workers busy, while few results wait in their memory
_STAY_LOCAL = "or do without it (leave out --scheduler, or clear it under File > Large data)"


class ClusterError(EigenlensError):
    """The cluster cannot be used, or failed on the way."""

    def __init__(self, message: str) -> None:
        super().__init__(message, Fix("Work on this computer", (("compute.scheduler", ""),)))


def results_on_cluster(
    work: Work[Result], spans: Sequence[Span], address: str, report: Callable[[int], None]
) -> Iterator[Result]:
    try:
        import distributed
    except ImportError:
        raise ClusterError(
            f"A scheduler needs Dask, which is not installed. Install the extra “eigenlens[cluster]”, {_STAY_LOCAL}."
        ) from None
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise ClusterError(
            f"No Dask scheduler answers at {address}. Check the address and that it is running, {_STAY_LOCAL}."
        ) from error
    try:
        with client:
            yield from _in_order(client, work, spans, report)
    except distributed.KilledWorker as error:
        raise ClusterError(
            "Several workers died on the same rows, most likely for want of memory. "
            "Give them more, or lower the memory limit, which makes the tasks smaller."
        ) from error
    except ReadError as error:
        if "There is no file" in str(error):
            raise ClusterError(f"{error} Each worker has to see the files under the same path.") from error
        raise
    except (OSError, distributed.CancelledError, distributed.client.ClosedClientError) as error:
        raise ClusterError(f"The scheduler at {address} was lost. Start it again, {_STAY_LOCAL}.") from error


def _in_order(
    client: Any, work: Work[Result], spans: Sequence[Span], report: Callable[[int], None]
) -> Iterator[Result]:
    n_threads = _await_workers(client, lambda: report(0))
    _check_versions(client)
    unsent = (client.submit(_task, work, span, pure=False) for span in spans)
    waiting = deque(islice(unsent, _TASKS_A_THREAD * n_threads))
    for number in range(len(spans)):
        future = waiting.popleft()
        waiting.extend(islice(unsent, 1))
        while True:
            report(number)
            try:
                result = future.result(timeout=None if future.status == "finished" else _POLL_SECONDS)
                break
            except TimeoutError:
                _await_workers(client, lambda number=number: report(number))  # type: ignore[misc]
        yield result


def _task(work: Work[Result], span: Span) -> Result:
    return work(span, silent)


def _await_workers(client: Any, report: Callable[[], None]) -> int:
    """How many threads the workers have, once there is one."""
    deadline = time.monotonic() + WORKERLESS_SECONDS
    while not (threads := client.nthreads()):
        report()
        if time.monotonic() > deadline:
            raise ClusterError(f"The scheduler has no workers. Start some with “dask worker”, {_STAY_LOCAL}.")
        time.sleep(_POLL_SECONDS)
    return int(sum(threads.values()))


def _check_versions(client: Any) -> None:
    """A worker that does not answer is left to Dask, which finds out for itself that it has gone."""
    found = client.run(importlib.metadata.version, "eigenlens", on_error="return")
    for worker, version in found.items():
        if isinstance(version, str | importlib.metadata.PackageNotFoundError) and version != __version__:
            has = f"Eigenlens {version}" if isinstance(version, str) else "no Eigenlens"
            raise ClusterError(f"The worker {worker} has {has}. Install Eigenlens {__version__} on every worker.")
