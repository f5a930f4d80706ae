"""Replicates that only the values show: small sets of rows far closer to each other than to the rest.

Among independent rows that fill d dimensions, d·k·log(rₖ₊₁/rₖ) is exponential with mean 1, where rₖ is the distance to
the k-th nearest row. Past a row's last replicate it is many times that.
"""

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.columns import means_and_deviations, spread_rows

_LARGEST_SET = 10
_FEWEST_ROWS = 8
_FEWEST_SETS = 4
_LEAST_SHARE = 0.3  # of the rows
_LEAST_RATIO = 1.2
_SURPRISE = 4
_CLIPPED = 0.05  # the share of values at each end
_MOST_PRODUCTS = 10**9
_FEWEST_COLUMNS = 100  # that a wide table is thinned to
_BLOCK_CELLS = 2_000_000


def close_sets(data: Dataset, progress: Progress = silent) -> Ints | None:
    """A code from 0 for each row, shared within a set; None unless such sets hold a good share of the rows."""
    n_rows = data.n_samples
    if n_rows < _FEWEST_ROWS or (points := _points(data)).shape[1] < 2:
        return None
    nearest, distances = _neighbours(points, min(_LARGEST_SET + 2, n_rows // 2), progress)
    ranks = np.arange(1, distances.shape[1])
    steps = np.diff(np.log(distances), axis=1)
    gaps = ranks * steps
    # Each row's widest gap may be that past its replicates, so the others tell how wide gaps are by chance.
    usual = max(np.median(np.sort(gaps, axis=1)[:, :-1].mean(axis=1)), 1 / points.shape[1])
    is_wide = (steps >= np.log(_LEAST_RATIO)) & (gaps >= _SURPRISE * usual)
    last = np.argmax(np.where(is_wide, steps, 0), axis=1)
    is_within = is_wide.any(axis=1)[:, None] & (np.arange(distances.shape[1]) <= last[:, None])
    is_mutual = is_within & ((nearest[nearest] == np.arange(n_rows)[:, None, None]) & is_within[nearest]).any(axis=2)
    rows = np.flatnonzero(is_within.any(axis=1) & (is_mutual == is_within).all(axis=1))
    if len(rows) < _LEAST_SHARE * n_rows or np.sum(1 / (last[rows] + 2)) < _FEWEST_SETS - 0.01:
        return None
    # Once there are replicates, rows that are as close as they are count too, though another set may lie near.
    inner, outer = (np.median(distances[rows, last[rows] + past]) for past in (0, 1))
    reach = np.full((n_rows, 1), min(2 * inner, np.sqrt(inner * outer)))
    reach[rows] = 0
    codes = _linked(np.where(is_mutual | (distances <= reach), nearest, np.arange(n_rows)[:, None]))
    # Where the sets run into each other, they were the grain of a few clusters.
    return codes if np.median(np.bincount(codes)[codes[rows]]) <= 2 * np.median(last[rows] + 2) else None


def _points(data: Dataset) -> Floats:
    """The numeric features that vary, standardised, with gaps at the mean. An outlier would flatten its column."""
    numeric = [column for column in data.features if column.kind == "number"]
    most = max(_MOST_PRODUCTS // data.n_samples**2, _FEWEST_COLUMNS)
    values = data.matrix([numeric[place] for place in np.arange(len(numeric))[spread_rows(len(numeric), most)]])
    means, deviations = means_and_deviations(values)
    varies = deviations > 0
    points = np.nan_to_num((values[:, varies] - means[varies]) / deviations[varies])
    points = np.clip(points, *np.quantile(points, [_CLIPPED, 1 - _CLIPPED], axis=0)) if points.size else points
    spreads = points.std(axis=0)
    return points[:, spreads > 1e-9] / spreads[spreads > 1e-9]


def _neighbours(points: Floats, count: int, progress: Progress) -> tuple[Ints, Floats]:
    """Each row's nearest rows and their distances, which are never less than the values' rounding can tell."""
    steps = np.diff(np.sort(points, axis=0), axis=0)
    grains = np.where(steps > 1e-9, steps, steps.max()).min(axis=0)
    # Coarse answers agree by chance, so a difference of one step must not count as a gap.
    blur = max(float(np.sum(grains**2)) / 6, 3 * float(np.median(grains)) ** 2, 1e-10)
    squares = np.einsum("ij,ij->i", points, points)
    nearest, distances = [], []
    height = max(_BLOCK_CELLS // len(points), 1)
    for start in range(0, len(points), height):
        progress(start / len(points), "Looking for replicates")
        block = squares - 2 * points[start : start + height] @ points.T
        np.fill_diagonal(block[:, start:], np.inf)
        near = np.argpartition(block, count, axis=1)[:, :count]
        near = np.take_along_axis(near, np.argsort(np.take_along_axis(block, near, 1), axis=1), 1)
        nearest.append(near)
        distances.append(np.take_along_axis(block, near, 1) + squares[start : start + height, None])
    return np.vstack(nearest), np.sqrt(np.maximum(np.vstack(distances), 0) + blur)


def _linked(links: Ints) -> Ints:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    starts = np.repeat(np.arange(len(links)), links.shape[1])
    graph = coo_array((np.ones(links.size), (starts, links.ravel())), shape=(len(links), len(links)))
    return np.asarray(connected_components(graph, directed=False)[1])
