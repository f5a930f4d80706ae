"""What becomes of distances as columns are added."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.methods.dimension.points import squared_distances
from eigenlens_engine.settings.dimension import Metric

RELATIVE_EDGES = np.linspace(0, 2.5, 76)  # of the histograms of distance over mean distance
_COLUMNS_AT_ONCE = 256
_PARTS = {"euclidean": "sqeuclidean", "manhattan": "cityblock", "chebyshev": "chebyshev"}


@dataclass(frozen=True, eq=False)
class Concentration:
    dimensions: Ints
    ratio: Floats  # a point's nearest distance over its farthest, averaged over the points
    spread: Floats  # the distances' standard deviation over their mean
    shapes: Floats  # one histogram over RELATIVE_EDGES for each of `dimensions`, with its peak at 1


def growing_distances(values: Floats, steps: Ints, metric: Metric, progress: Progress = silent) -> Iterator[Floats]:
    """All pairwise distances over the first `steps[0]`, `steps[1]`, ... columns. Each column is visited once."""
    from scipy.spatial.distance import cdist

    total = np.zeros((len(values), len(values)))
    for first, last in zip([0, *steps], steps, strict=False):
        for start in range(first, last, _COLUMNS_AT_ONCE):
            progress(start / steps[-1], "Measuring distances")
            block = np.ascontiguousarray(values[:, start : min(start + _COLUMNS_AT_ONCE, last)])
            part = block @ block.T if metric == "cosine" else cdist(block, block, _PARTS[metric])
            total = np.maximum(total, part) if metric == "chebyshev" else total + part
        if metric == "cosine":
            lengths = np.sqrt(np.where(total.diagonal() > 0, total.diagonal(), 1))
            yield np.maximum(1 - total / lengths / lengths[:, None], 0)
        else:
            yield np.sqrt(total) if metric == "euclidean" else total


def concentration(values: Floats, steps: Ints, metric: Metric, progress: Progress = silent) -> Concentration:
    others = ~np.eye(len(values), dtype=bool)
    ratios, spreads, shapes = [], [], []
    for square in growing_distances(values, steps, metric, progress):
        distances = square[others].reshape(len(values), -1)
        farthest = distances.max(axis=1)
        ratios.append(np.mean(distances.min(axis=1) / np.where(farthest > 0, farthest, 1)))
        relative = distances / (distances.mean() or 1)
        spreads.append(relative.std())
        counts, _ = np.histogram(relative, len(RELATIVE_EDGES) - 1, (0, RELATIVE_EDGES[-1]))
        shapes.append(counts / max(counts.max(), 1))
    return Concentration(steps, np.array(ratios), np.array(spreads), np.array(shapes))


def ball_share(dimensions: int) -> float:
    """The share of a cube's volume that the ball touching its faces takes."""
    return math.exp(dimensions / 2 * math.log(math.pi / 4) - math.lgamma(dimensions / 2 + 1))


def share_in_ball(unit_values: Floats) -> Floats:
    """The share of points of the unit cube that lie in that ball, over the first 1, 2, ... columns."""
    return np.mean(np.cumsum((unit_values - 0.5) ** 2, axis=1) <= 0.25, axis=0)


def accuracy_with_noise(
    values: Floats,
    classes: Ints,
    steps: Ints,
    rng: np.random.Generator,
    progress: Progress = silent,
    groups: Ints | None = None,
) -> Floats:
    """How often a point is of the class of its nearest from another group, with `steps` noise columns added."""
    squares = squared_distances(values, values)
    groups = np.arange(len(values)) if groups is None else groups
    squares[groups[:, None] == groups] = np.inf
    accuracies = []
    for count, added in zip(steps, np.diff(steps, prepend=0), strict=True):
        progress(count / steps[-1], "Adding noise columns")
        noise = rng.standard_normal((len(values), added))
        squares += squared_distances(noise, noise)
        accuracies.append(np.mean(classes[squares.argmin(axis=1)] == classes))
    return np.array(accuracies)
