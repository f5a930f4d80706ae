"""Parallel analysis: which variances stand above those of data whose columns have nothing to do with each other."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.pca import PcaModel
from eigenlens_engine.maths.sampling import affordable_sample, sample_notices

ERROR_RATE = 0.05
_CELLS_IN_ALL = 60_000_000
_MOST_SHUFFLED_ROWS = 20_000
_MOST_SIMULATED_COLUMNS = 1000

Draw = Callable[[], Floats]


@dataclass(frozen=True, eq=False)
class ParallelAnalysis:
    count: int
    observed: Floats  # the variances that were tested: the fit's own, unless rows were sampled
    threshold: Floats  # what each exceeds by chance with probability ERROR_RATE
    notices: tuple[Notice, ...]


def parallel_analysis(values: Floats, fit: PcaModel, progress: Progress = silent, seed: int = 0) -> ParallelAnalysis:
    n_rows, n_columns = values.shape
    random = np.random.default_rng(seed)
    sample = affordable_sample(values)
    is_long = n_rows > min(len(sample), _MOST_SHUFFLED_ROWS)
    if is_long and n_columns < n_rows and n_columns <= _MOST_SIMULATED_COLUMNS:
        observed, used, cells = fit.spectrum, n_rows, 4 * n_columns**2
        draw = _simulating(fit, random)
    else:
        columns = np.ascontiguousarray(fit.scaled(sample).T)
        columns -= columns.mean(axis=1, keepdims=True)
        observed, used, cells = _variances(columns), len(sample), columns.size
        draw = _shuffling(columns, random)
    # One less than a multiple of 20, so that the 5% point falls exactly on one of the draws.
    n_draws = 20 * int(np.clip(_CELLS_IN_ALL // (20 * cells), 1, 10)) - 1
    draws = np.empty((n_draws, len(observed)))
    for number in range(n_draws):
        progress(number / n_draws, "Parallel analysis")
        draws[number] = draw()[: len(observed)]
    threshold = np.sort(draws, axis=0)[-round(ERROR_RATE * (n_draws + 1))]
    # The margin keeps rounding from deciding where shuffling changes nothing, as with a single column.
    count = leading_run(observed > threshold + 1e-12 * observed[0])
    return ParallelAnalysis(count, observed, threshold, sample_notices("Parallel analysis", used, n_rows))


def leading_run(passes: Bools) -> int:
    """How many pass before the first that fails."""
    return int(np.logical_and.accumulate(passes).sum())


def _variances(columns: Floats) -> Floats:
    n_columns, n_rows = columns.shape
    products = columns @ columns.T if n_columns <= n_rows else columns.T @ columns
    return np.maximum(np.linalg.eigvalsh(products)[::-1][: n_rows - 1], 0) / (n_rows - 1)


def _shuffling(columns: Floats, random: np.random.Generator) -> Draw:
    """Each column in an order of its own, which keeps its distribution whatever that is."""
    return lambda: _variances(random.permuted(columns, axis=1, out=columns))


def _simulating(fit: PcaModel, random: np.random.Generator) -> Draw:
    """Independent normal columns, whose covariance Bartlett's decomposition gives without making any rows."""
    size = len(fit.mean)

    def draw() -> Floats:
        root = np.tril(random.standard_normal((size, size)), -1)
        np.fill_diagonal(root, np.sqrt(random.chisquare(fit.n_samples - 1 - np.arange(size))))
        root *= (np.sqrt(fit.column_variance) / np.linalg.norm(root, axis=1))[:, None]
        return np.maximum(np.linalg.eigvalsh(root @ root.T)[::-1], 0)

    return draw
