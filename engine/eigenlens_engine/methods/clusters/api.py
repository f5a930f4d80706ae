"""`cluster()`, for programs."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, get_args

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.errors import DataError, SettingsError
from eigenlens_engine.core.inputs import as_matrix
from eigenlens_engine.maths.columns import by_first_row
from eigenlens_engine.maths.distances import can_square, check_rows, coordinates, row_distances, scaled
from eigenlens_engine.maths.sampling import sample_notices
from eigenlens_engine.methods.clusters import partition
from eigenlens_engine.methods.clusters.trees import Dendrogram
from eigenlens_engine.settings.clusters import Clustering, Distance
from eigenlens_engine.settings.pca import Scale


@dataclass(frozen=True, eq=False)
class ClusterResult:
    labels: Ints  # from 1, in the order of each cluster's first row
    heights: Floats  # of the merges, rising; k-means has none
    notices: tuple[str, ...]


def cluster(
    X: Any, k: int, method: Clustering = "ward", *, distance: Distance = "euclidean", scale: Scale = "none"
) -> ClusterResult:
    """Sort the rows of an array or data frame into `k` clusters.

    `method` is "ward", "average", "complete" or "kmeans". `distance` is "euclidean", "correlation", "bray", "jaccard"
    or "aitchison". `scale` is as in `pca`, and applies to the first two distances.
    """
    for name, value, kind in (
        ("method", method, Clustering),
        ("distance", distance, Distance),
        ("scale", scale, Scale),
    ):
        if value not in get_args(kind):
            raise SettingsError(f"{name} must be one of {', '.join(get_args(kind))}, not “{value}”.")
    if not isinstance(k, Integral):
        raise SettingsError(f"k must be a whole number, not {k!r}.")
    values = as_matrix(X)
    partition.check_method(method, distance, len(values))
    partition.check_count(k, len(values))
    if not values.shape[1] or not can_square(values):
        raise DataError("X has no columns, or has missing, infinite or huge values. Fill them in or leave them out.")
    points = scaled(values, scale, distance)
    notices = check_rows(points, distance, str)
    if method == "kmeans":
        labels, heights = partition.k_means(coordinates(points, distance), k, seed=0), np.empty(0)
        notices += sample_notices("k-means", min(partition.MOST_FITTED_ROWS, len(points)), len(points))
    else:
        tree = Dendrogram.of(row_distances(points, distance), method)
        labels, heights = tree.cut(k), tree.heights
    return ClusterResult(by_first_row(labels)[0] + 1, heights, tuple(map(str, notices)))
