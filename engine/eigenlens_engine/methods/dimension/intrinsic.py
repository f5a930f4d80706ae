"""Estimates of how many dimensions a cloud of distinct, centred points really has."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.methods.dimension.points import squared_distances

FEWEST_POINTS = 5
_FIRST_K, _LAST_K = 10, 20  # the neighbourhood sizes over which Levina and Bickel average
_TRIMMED = 0.1  # the share of largest ratios that TwoNN leaves out of its fit
_TIE = 1e-9
_ROWS_AT_ONCE = 256
_FEWEST_PARTS, _PART_SIZE = 12, 80


@dataclass(frozen=True, eq=False)
class IntrinsicDimension:
    n_samples: int
    n_features: int
    twonn: float  # NaN where the distances allow no estimate
    mle: float
    participation_ratio: float
    notices: tuple[Notice, ...]


def neighbour_distances(points: Floats, count: int, progress: Progress = silent) -> Floats:
    """Each point's distances to its `count` nearest others, ascending."""
    found = np.empty((len(points), count))
    for start in range(0, len(points), _ROWS_AT_ONCE):
        progress(start / len(points), "Finding neighbours")
        some = points[start : start + _ROWS_AT_ONCE]
        squares = squared_distances(some, points)
        np.fill_diagonal(squares[:, start:], np.inf)
        # The product is good for choosing neighbours, but has lost the digits of the smallest distances.
        for rank, nearest in enumerate(np.argpartition(squares, count - 1, axis=1)[:, :count].T):
            steps = points[nearest] - some
            found[start : start + len(some), rank] = np.einsum("ij,ij->i", steps, steps)
    return np.sqrt(np.maximum(np.sort(found, axis=1), np.finfo(np.float64).tiny))


def twonn(distances: Floats) -> float:
    """Facco and others: ln(r2 / r1) is exponential with the dimension as its rate."""
    logs = np.sort(np.log(distances[:, 1] / distances[:, 0]))
    kept = logs[: int(len(logs) * (1 - _TRIMMED))]
    survival = -np.log1p(-np.arange(1, len(kept) + 1) / len(logs))
    return float(kept @ survival / (kept @ kept)) if np.median(logs) > _TIE else np.nan


def levina_bickel(distances: Floats) -> float:
    """Each point's maximum-likelihood estimate from its k nearest, averaged over the points and over k."""
    logs = np.log(distances)
    sizes = np.arange(min(_FIRST_K, logs.shape[1]), logs.shape[1] + 1)
    growth = logs[:, sizes - 1] - np.cumsum(logs, axis=1)[:, sizes - 2] / (sizes - 1)
    # A point whose k neighbours are all equally far would have an infinite estimate.
    usable = growth > _TIE
    return float(np.mean(1 / growth[usable])) if usable.mean() > 0.5 else np.nan


def participation_ratio(points: Floats) -> float:
    """(Σλ)² / Σλ² of the covariance's eigenvalues, from its trace and norm."""
    products = points.T @ points if len(points) > points.shape[1] else points @ points.T
    return float(np.trace(products) ** 2 / np.vdot(products, products))


def _on_a_grid(points: Floats, distances: Floats, rng: np.random.Generator, progress: Progress) -> tuple[float, float]:
    """Both estimates in the forms that suffer least when the two nearest neighbours are about equally far.

    TwoNN, by its likelihood, looks within random parts of the points, where a regular spacing has become a random one.
    Levina–Bickel pools the points before it inverts, with the unbiased divisor k - 2.
    """
    groups = np.array_split(rng.permutation(len(points)), max(_FEWEST_PARTS, len(points) // _PART_SIZE))
    first, second = np.vstack([neighbour_distances(points[group], 2, progress) for group in groups]).T
    near = np.log(second / first).mean()
    sizes = range(_FIRST_K, _LAST_K + 1)
    wide = np.mean([np.log(distances[:, [k - 1]] / distances[:, :k]).sum(axis=1) / (k - 2) for k in sizes])
    return float(1 / near) if near > _TIE else np.nan, float(1 / wide) if wide > _TIE else np.nan


def intrinsic_dimension(points: Floats, rng: np.random.Generator, progress: Progress = silent) -> IntrinsicDimension:
    n_points, n_features = points.shape
    if n_points < FEWEST_POINTS:
        raise DataError(f"An intrinsic dimension needs at least {FEWEST_POINTS} different rows; there are {n_points}.")
    distances = neighbour_distances(points, min(_LAST_K, n_points - 1), progress)
    near, wide = twonn(distances), levina_bickel(distances)
    notices = []
    if not near < 1.5 * wide and n_points >= 10 * _FEWEST_PARTS:
        near, wide = _on_a_grid(points, distances, rng, progress)
        text = (
            "The nearest rows are unusually evenly spaced, as on a grid, with rounded values or in fine noise. "
            "The estimates therefore look a little farther, where that matters less."
        )
        notices.append(Notice("even-spacing", text))
    notices += _doubts(near, wide, n_points)
    return IntrinsicDimension(n_points, n_features, near, wide, participation_ratio(points), tuple(notices))


def _doubts(near: float, wide: float, n_points: int) -> list[Notice]:
    if np.isnan(near) or np.isnan(wide):
        text = "Most rows have several neighbours at exactly the same distance, so an estimate is missing."
        return [Notice("tied-distances", text, "warning")]
    doubts = []
    if near < wide / 2:
        text = "TwoNN is far below Levina–Bickel: many rows have a near twin, such as a replicate. Prefer the latter."
        doubts.append(Notice("near-duplicates", text, "warning"))
    if n_points < 50:
        doubts.append(Notice("few-rows", f"With only {n_points} rows, these estimates are rough.", "warning"))
    elif max(near, wide) > np.log2(n_points):
        text = f"{n_points:,} rows are few for so many dimensions: the estimates then tend to fall short."
        doubts.append(Notice("undersampled", text))
    return doubts
