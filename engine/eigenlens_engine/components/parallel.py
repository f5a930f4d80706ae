"""Parallel analysis: which variances stand above those of data whose columns have nothing to do with each other."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.components.resampling import Measured
from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.pca import PcaModel
from eigenlens_engine.maths.sampling import sample_notices

ERROR_RATE = 0.05
_CELLS_IN_ALL = 60_000_000
_MOST_SHUFFLED_ROWS = 20_000
_MOST_SIMULATED_COLUMNS = 1000
_MOST_SIMULATED_GAPS = 0.01
_MOST_EXCESS_KURTOSIS = 0.05  # of a correlation

Draw = Callable[[], Floats]


@dataclass(frozen=True, eq=False)
class ParallelAnalysis:
    count: int
    observed: Floats  # the variances that were tested: the fit's own, unless rows were sampled or gaps filled
    threshold: Floats  # what each exceeds by chance with probability ERROR_RATE
    notices: tuple[Notice, ...]


def parallel_analysis(rows: Measured, fit: PcaModel, progress: Progress = silent, seed: int = 0) -> ParallelAnalysis:
    (used, n_columns), n_rows = rows.values.shape, fit.n_samples
    random, notices = np.random.default_rng(seed), []
    is_long = n_rows > min(used, _MOST_SHUFFLED_ROWS)
    if is_long and n_columns <= _MOST_SIMULATED_COLUMNS and _has_normal_correlations(rows, fit):
        observed, used, cells = fit.spectrum, n_rows, 4 * n_columns**2
        draw = _simulating(fit, random)
    else:
        columns = np.ascontiguousarray(fit.scaled(rows.unfilled()).T)
        columns -= columns.mean(axis=1, keepdims=True)
        observed, cells = _variances(columns), columns.size
        draw = (
            _shuffling(columns, rows.gaps, random) if rows.groups is None else _swapping(columns, rows.groups, random)
        )
        if rows.gaps is not None:
            notices.append(Notice("gaps-untested", "The number of components is tested without the filled values."))
    # One less than a multiple of 20, so that the 5% point falls exactly on one of the draws.
    n_draws = 20 * int(np.clip(_CELLS_IN_ALL // (20 * cells), 1, 10)) - 1
    draws = np.empty((n_draws, len(observed)))
    for number in range(n_draws):
        progress(number / n_draws, "Parallel analysis")
        draws[number] = draw()[: len(observed)]
    threshold = np.sort(draws, axis=0)[-round(ERROR_RATE * (n_draws + 1))]
    # The margin keeps rounding from deciding where shuffling changes nothing, as with a single column.
    count = leading_run(observed > threshold + 1e-12 * observed[0])
    return ParallelAnalysis(count, observed, threshold, (*notices, *sample_notices("Parallel analysis", used, n_rows)))


def leading_run(passes: Bools) -> int:
    """How many pass before the first that fails."""
    return int(np.logical_and.accumulate(passes).sum())


def _variances(columns: Floats) -> Floats:
    n_columns, n_rows = columns.shape
    products = columns @ columns.T if n_columns <= n_rows else columns.T @ columns
    return np.maximum(np.linalg.eigvalsh(products)[::-1][: n_rows - 1], 0) / (n_rows - 1)


def _shuffling(columns: Floats, gaps: Bools | None, random: np.random.Generator) -> Draw:
    """Each column in an order of its own, which keeps its distribution whatever that is. Gaps stay in their rows."""
    if gaps is None:
        return lambda: _variances(random.permuted(columns, axis=1, out=columns))
    known, marked = ~gaps.T, np.where(gaps.T, np.nan, columns)

    def draw() -> Floats:
        columns[known] = random.permuted(marked, axis=1, out=marked)[~np.isnan(marked)]
        return _variances(columns)

    return draw


def _swapping(columns: Floats, groups: Ints, random: np.random.Generator) -> Draw:
    """In each column, groups of one size change places, and so do the rows within a group."""
    sizes, order = np.bincount(groups)[groups], np.argsort(groups, kind="stable")
    blocks = [columns[:, order[sizes[order] == size]].reshape(len(columns), -1, size) for size in np.unique(sizes)]

    def shuffled(block: Floats) -> Floats:
        places = random.permuted(np.broadcast_to(np.arange(block.shape[1]), block.shape[:2]), axis=1)
        return random.permuted(block[np.arange(len(block))[:, None], places], axis=2).reshape(len(block), -1)

    return lambda: _variances(np.hstack([shuffled(block) for block in blocks]))


def _has_normal_correlations(rows: Measured, fit: PcaModel) -> bool:
    """Chance correlations are those of normal columns once no few rows dominate them, as rare events would.

    The excess kurtosis of a correlation is the product of its two columns' kurtoses, over the number of rows.
    """
    if rows.groups is not None or rows.gap_share > _MOST_SIMULATED_GAPS or len(fit.mean) >= fit.n_samples:
        return False
    with np.errstate(all="ignore"):
        squares = (rows.values - rows.values.mean(axis=0)) ** 2
        squares /= squares.mean(axis=0)
        kurtoses = np.einsum("ij,ij->j", squares, squares) / len(squares)
    return bool(np.sort(kurtoses)[-2:].prod() < _MOST_EXCESS_KURTOSIS * fit.n_samples)


def _simulating(fit: PcaModel, random: np.random.Generator) -> Draw:
    """Independent normal columns, whose covariance Bartlett's decomposition gives without making any rows."""
    size = len(fit.mean)

    def draw() -> Floats:
        root = np.tril(random.standard_normal((size, size)), -1)
        np.fill_diagonal(root, np.sqrt(random.chisquare(fit.n_samples - 1 - np.arange(size))))
        root *= (np.sqrt(fit.column_variance) / np.linalg.norm(root, axis=1))[:, None]
        return np.maximum(np.linalg.eigvalsh(root @ root.T)[::-1], 0)

    return draw
