"""The rank-sum and signed-rank tests of each column. NaN is a gap, and the p of a column that cannot be tested."""

from collections.abc import Iterator

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.progress import Progress

_EXACT_CLASS, _EXACT_OTHER_CLASS, _EXACT_PAIRS = 8, 500, 50
_CELLS_AT_ONCE = 2**19
_MISLEADING = 1.5


def rank_sum_p(first: Floats, second: Floats, progress: Progress) -> Floats:
    from scipy.stats import mannwhitneyu

    first, second = np.sort(first, axis=0), np.sort(second, axis=0)  # which puts the gaps last
    both, p = np.sort(np.vstack([first, second]), axis=0), np.full(first.shape[1], np.nan)
    for (n, m, is_tied), columns in _alike([_count(first), _count(second), _has_ties(both)], len(both), progress):
        if min(n, m) < 2:
            continue
        is_exact = not is_tied and min(n, m) <= _EXACT_CLASS and max(n, m) <= _EXACT_OTHER_CLASS
        result = mannwhitneyu(first[:n, columns], second[:m, columns], method="exact" if is_exact else "asymptotic")
        p[columns] = result.pvalue
        if is_tied:
            safer = _mostly_equal_p(both[: n + m, columns], min(n, m), np.abs(result.statistic - n * m / 2))
            p[columns] = np.where(safer > _MISLEADING * result.pvalue, safer, result.pvalue)
    return np.where(both[0] < np.fmax.reduce(both, axis=0), p, np.nan)


def signed_rank_p(differences: Floats, progress: Progress) -> Floats:
    """Pairs that do not differ are left out, as Wilcoxon did."""
    from scipy.stats import wilcoxon

    sizes = np.where(differences == 0, np.nan, np.abs(differences))
    order = np.argsort(sizes, axis=0)
    sizes, ordered = (np.take_along_axis(each, order, axis=0) for each in (sizes, differences))
    p = np.full(differences.shape[1], np.nan)
    for (n, is_tied), columns in _alike([_count(sizes), _has_ties(sizes)], len(sizes), progress):
        if n:
            method = "exact" if not is_tied and n <= _EXACT_PAIRS else "asymptotic"
            # No result is rarer than all pairs going one way, whatever the approximation says.
            p[columns] = np.maximum(wilcoxon(ordered[:n, columns], method=method).pvalue, 0.5 ** (n - 1))
    return np.where(_count(differences) > 1, p, np.nan)


def _mostly_equal_p(ordered: Floats, n: int, distance: Floats) -> Floats:
    """For columns in which most values are the same, such as 0; for the others it is 0.

    Their rank sum is far from normal, but nearly so for each number of the unequal values that a class of `n` may get.
    """
    from scipy.stats import hypergeom, norm, rankdata

    total, p = len(ordered), np.zeros(ordered.shape[1])
    is_other = ordered != ordered[total // 2]
    columns = np.flatnonzero(is_other.any(axis=0) & (2 * is_other.sum(axis=0) <= total))
    if not len(columns):
        return p
    ranks, is_other = rankdata(ordered[:, columns], axis=0) - (total + 1) / 2, is_other[:, columns]
    others, drawn = is_other.sum(axis=0), np.arange(n + 1)[:, None]
    centre = drawn * ranks.mean(axis=0, where=is_other) + (n - drawn) * ranks[total // 2]
    variance = ranks.var(axis=0, where=is_other) * drawn * (others - drawn) / np.maximum(others - 1, 1)
    spread, reach = np.sqrt(np.maximum(variance, 1e-12)), distance[columns] - 0.25
    tails = norm.sf(reach, centre, spread) + norm.cdf(-reach, centre, spread)
    p[columns] = np.minimum((np.exp(hypergeom.logpmf(drawn, total, others, n)) * tails).sum(axis=0), 1)
    return p


def _count(values: Floats) -> Ints:
    return (~np.isnan(values)).sum(axis=0)


def _has_ties(ordered: Floats) -> Bools:
    return (ordered[1:] == ordered[:-1]).any(axis=0)


def _alike(traits: list[Ints | Bools], n_rows: int, progress: Progress) -> Iterator[tuple[list[int], Ints]]:
    """Runs of the columns that share all traits, and so can go into one call."""
    kinds, places = np.unique(np.column_stack(traits), axis=0, return_inverse=True)
    step, done = max(_CELLS_AT_ONCE // n_rows, 1), 0
    for number, kind in enumerate(kinds.tolist()):
        columns = np.flatnonzero(places == number)
        for start in range(0, len(columns), step):
            progress((done + start) / len(places), "Ranking values")
            yield kind, columns[start : start + step]
        done += len(columns)
