"""Forward, backward and exhaustive search. Ties go to the first column, as in scikit-learn."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.progress import Progress, silent, within
from eigenlens_engine.picking.wrappers.criteria import Criterion, OneByOne

_SUBSETS_AT_ONCE = 2048
_TRIAL_SECONDS = 0.05

Subset = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Path:
    subsets: tuple[Subset, ...]  # by rising size, one of each
    scores: Floats


def forward(
    criterion: Criterion, n_features: int, k: int, forced: Sequence[int] = (), progress: Progress = silent
) -> Path:
    """Each subset lists its features in the order in which they were added."""
    chosen = np.array(forced, dtype=np.intp)
    subsets, scores = _start(criterion, chosen, progress)
    for size in range(len(forced), k):
        candidates = np.delete(np.arange(n_features), chosen)
        tried = criterion.adding(chosen, candidates, within(progress, size / k, (size + 1) / k))
        chosen = np.append(chosen, candidates[tried.argmax()])
        subsets.append(tuple(chosen.tolist()))
        scores.append(tried.max())
    return Path(tuple(subsets), np.array(scores))


def backward(
    criterion: Criterion, n_features: int, k: int, forced: Sequence[int] = (), progress: Progress = silent
) -> Path:
    """From all features down to `k`. Each subset is in column order."""
    chosen = np.arange(n_features)
    subsets, scores = _start(criterion, chosen, progress)
    for size in range(n_features, max(k, len(forced)), -1):
        places = np.flatnonzero(~np.isin(chosen, forced))
        step = within(progress, 1 - (size / n_features) ** 2, 1 - ((size - 1) / n_features) ** 2)
        tried = criterion.removing(chosen, places, step)
        chosen = np.delete(chosen, places[tried.argmax()])
        subsets.append(tuple(chosen.tolist()))
        scores.append(tried.max())
    return Path(tuple(subsets[::-1]), np.array(scores[::-1]))


def exhaustive(criterion: Criterion, n_features: int, forced: Sequence[int] = (), progress: Progress = silent) -> Path:
    """The best subset of every size."""
    free = [feature for feature in range(n_features) if feature not in forced]
    subsets, scores = _start(criterion, np.sort(np.array(forced, dtype=np.intp)), progress)
    done, total = 0, 2 ** len(free) - 1
    for size in range(1, len(free) + 1):
        best, best_score = (), -np.inf
        for batch in _batches(free, size, forced):
            tried = criterion.scores(batch, within(progress, done / total, (done + len(batch)) / total))
            done += len(batch)
            if tried.max() > best_score:
                best, best_score = tuple(batch[tried.argmax()].tolist()), tried.max()
        subsets.append(best)
        scores.append(best_score)
    return Path(tuple(subsets), np.array(scores))


def seconds_a_subset(
    criterion: Criterion, n_features: int, size: int, by_adding: bool, progress: Progress = silent
) -> float:
    """From a short trial. It counts this thread's processor time, which other work on the machine does not stretch."""
    random, chosen = np.random.default_rng(0), np.arange(size - 1)

    def quietly(share: float | None, activity: str) -> None:
        progress(None, "Timing the search")

    def trial(count: int) -> float:
        subsets = random.random((count, min(n_features, 2 * size))).argsort(axis=1)[:, :size]
        start = time.thread_time()
        if by_adding:
            criterion.adding(chosen, random.integers(size - 1, n_features, count), quietly)
        else:
            criterion.scores(subsets, quietly)
        return time.thread_time() - start

    trial(1)  # imports, and fills caches
    # A batch shares its overhead, so a single subset would overstate the cost many times.
    count = 1 if isinstance(criterion, OneByOne) else min(n_features if by_adding else 2**n_features, 64)
    while (seconds := trial(count)) < _TRIAL_SECONDS and count < _SUBSETS_AT_ONCE // 2:
        count *= 4
    return seconds / count


def _start(criterion: Criterion, chosen: Ints, progress: Progress) -> tuple[list[Subset], list[float]]:
    if not len(chosen):
        return [], []
    return [tuple(chosen.tolist())], [criterion.scores(chosen[None], within(progress, 0, 0))[0]]


def _batches(free: Sequence[int], size: int, forced: Sequence[int]) -> Iterator[Ints]:
    remaining = combinations(free, size)
    while batch := list(islice(remaining, _SUBSETS_AT_ONCE)):
        yield np.sort(np.array([(*forced, *subset) for subset in batch]), axis=1)
