"""How many clusters there are, by a test that can answer "none".

The rows of one Gaussian cloud, of any shape, can be rotated among themselves without changing how likely they are
(Langsrud, 2005). So clouds with exactly the data's variances are an exact null, even for a wide table.
"""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.distances import coordinates, principal_coordinates, row_distances
from eigenlens_engine.maths.sampling import sampled_rows
from eigenlens_engine.methods.clusters.trees import Dendrogram
from eigenlens_engine.settings.clusters import Distance

FEWEST_ROWS, MOST_ROWS = 6, 500
SMALLEST_CLUSTER = 3
N_CLOUDS = 199
LEVEL, INNER_LEVEL = 0.01, 0.005  # strict, so that skewed clouds too raise few false alarms
# An even gradient, cut in two, has a separation of √3. It is no Gaussian cloud, but it has no clusters either.
LEAST_SEPARATION = 1.9
_HALVED_GAUSSIAN = 1.3
_MOST_AT_ONCE = 10
_MOST_AXES = 10
_CAUTION = 8  # set on skewed noise: it widens the spread of 4 rows 3.2 times beside 56, and 1.4 times beside 4
_FIRST_LOOK = 19  # clouds


@dataclass(frozen=True, eq=False)
class Evidence:
    """For cuts of all rows into 2, 3 ... parts."""

    separation: Floats
    usual: Floats  # in the clouds
    needed: Floats  # to count as clusters
    p: float


@dataclass(frozen=True, eq=False)
class Suggestion:
    k: int  # 1 if there are no clusters
    n_tested: int
    evidence: Evidence | None  # None if the rows are too few to test


def suggest(values: Floats, distance: Distance, seed: int = 0, progress: Progress = silent) -> Suggestion:
    """For independent rows. Each cluster that is found is searched for further ones."""
    from scipy.spatial.distance import squareform

    values, rng = values[sampled_rows(len(values), MOST_ROWS)], np.random.default_rng(seed)
    squares = squareform(row_distances(_unbent(values, distance), "euclidean", progress)) ** 2
    if len(squares) < FEWEST_ROWS or not squares.any():
        return Suggestion(1, len(squares), None)
    points = _leading_axes(squares)
    separation, cuts = _separations(points)
    n_clouds = N_CLOUDS if separation.max() > LEAST_SEPARATION else _FIRST_LOOK  # those are only for the figure
    evidence = _weighed(separation, _clouds(points, n_clouds, rng, progress), LEVEL)
    return Suggestion(_count(squares, cuts, evidence, rng, progress), len(squares), evidence)


def _unbent(values: Floats, distance: Distance) -> Floats:
    """A distance with an upper bound bends a stretched cloud and crowds its ends, which then look like clusters."""
    if distance == "correlation":
        return values - values.mean(axis=1, keepdims=True)
    return np.sqrt(values) if distance == "bray" else coordinates(values, distance)


def _count(squares: Floats, cuts: list[Ints], evidence: Evidence, rng: np.random.Generator, progress: Progress) -> int:
    passing = np.flatnonzero(evidence.separation > evidence.needed)
    if not len(passing):
        return 1
    # A finer cut spares its parts a second test, which has less power; but one that is far less clear is not trusted.
    separations = evidence.separation[passing]
    labels = cuts[passing[separations >= 0.85 * separations.max()][-1]]
    parts = [np.flatnonzero(labels == label) for label in np.flatnonzero(_is_large(np.bincount(labels)))]
    return sum(_count_inside(squares[np.ix_(rows, rows)], rng, progress) for rows in parts)


def _count_inside(squares: Floats, rng: np.random.Generator, progress: Progress) -> int:
    if len(squares) < FEWEST_ROWS or not squares.any():
        return 1
    points = _leading_axes(squares)
    separation, cuts = _separations(points)
    if separation.max() <= LEAST_SEPARATION:
        return 1
    clouds = _clouds(points, _FIRST_LOOK, rng, progress)
    if (separation <= clouds.max(axis=0)).all():
        return 1
    clouds = np.vstack([clouds, _clouds(points, N_CLOUDS - _FIRST_LOOK, rng, progress)])
    return _count(squares, cuts, _weighed(separation, clouds, INNER_LEVEL), rng, progress)


def _leading_axes(squares: Floats) -> Floats:
    """Scaled so that the first has length 1."""
    points = principal_coordinates(squares, min(max(len(squares) // 4, 3), _MOST_AXES))
    return points / np.linalg.norm(points[:, 0])


def _clouds(points: Floats, count: int, rng: np.random.Generator, progress: Progress) -> Floats:
    lengths, found = np.linalg.norm(points, axis=0), []
    for done in range(count):
        progress(done / count, "Comparing with single clouds")
        noise = rng.standard_normal(points.shape)
        found.append(_separations(np.linalg.qr(noise - noise.mean(axis=0))[0] * lengths)[0])
    return np.array(found)


def _weighed(separation: Floats, clouds: Floats, level: float) -> Evidence:
    """Each cloud is judged by its best cut too, which allows for having tried several."""
    # Without these floors, a cut that seldom separates anything would have so narrow a spread as to drown the others.
    logs = np.log(np.maximum(np.vstack([separation, clouds]), _HALVED_GAUSSIAN))
    middle = np.median(logs, axis=0)
    spread = np.maximum(np.quantile(logs, 0.9, axis=0) - middle, 0.08)
    scores = (logs - middle) / spread
    best = np.where(logs > np.log(LEAST_SEPARATION), scores, -np.inf).max(axis=1)
    bar = np.sort(scores[1:].max(axis=1))[-max(round(level * len(logs)), 1)]
    p = (1 + np.sum(scores[1:].max(axis=1) >= best[0])) / len(logs)
    needed = np.maximum(np.exp(middle + bar * spread), LEAST_SEPARATION)
    return Evidence(separation, np.median(clouds, axis=0), needed, float(p))


def _separations(points: Floats) -> tuple[Floats, list[Ints]]:
    """Ward's cuts, each tidied by two steps of k-means."""
    from scipy.spatial.distance import pdist

    tree, cuts = Dendrogram.of(pdist(points), "ward"), []
    for k in range(2, min(_MOST_AT_ONCE, len(points) // SMALLEST_CLUSTER) + 1):
        labels = tree.cut(k)
        for _ in range(2):
            centres = _means(points, np.eye(k)[labels])
            labels = (points @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)
        cuts.append(labels)
    return np.array([_separation(points, labels) for labels in cuts]), cuts


def _means(values: Floats, members: Floats) -> Floats:
    return members.T @ values / np.maximum(members.sum(axis=0), 1)[:, None]


def _is_large(sizes: Ints) -> Bools:
    """Stray rows are no cluster, and take no part in the test."""
    return sizes >= max(SMALLEST_CLUSTER, 0.02 * sizes.sum())


def _separation(points: Floats, labels: Ints) -> float:
    """Of the closest two parts: the distance between their centres, over twice their spread along that line.

    The smaller part's spread weighs more, since the tail of a skewed cloud is far out but wide.
    """
    sizes = np.bincount(labels)
    large = np.flatnonzero(_is_large(sizes))
    if len(large) < 2 or len(labels) - sizes[large].sum() > max(2, 0.1 * len(labels)):
        return 0
    members, sizes = (labels[:, None] == large).astype(np.float64), sizes[large, None]
    centres = _means(points, members)
    along = (points - members @ centres) @ centres.T
    sums = members.T @ (along - (along * members).sum(axis=1, keepdims=True)) ** 2
    # A few rows can lie close by chance, so their spread borrows from the other's and is taken at its largest.
    pooled = (sums + sums.T) / (sizes + sizes.T - 2)
    weights = sizes.T / (sizes + sizes.T)
    weighted = weights * (sums + 2 * pooled) / (sizes + 1) * np.exp(_CAUTION * weights**2 / (sizes - 1))
    gaps = ((centres[:, None] - centres) ** 2).sum(axis=2)
    ratios = gaps / np.maximum(2 * np.sqrt(weighted + weighted.T), 1e-3 * gaps + 1e-300)
    np.fill_diagonal(ratios, np.inf)
    return float(ratios.min())
