"""Sorting rows into clusters, and judging the result: arrays in, arrays out."""

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.errors import DataError, LimitError, SettingsError
from eigenlens_engine.core.notices import Fix, counted
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.distances import TITLES
from eigenlens_engine.maths.sampling import sampled_rows
from eigenlens_engine.methods.clusters.trees import Dendrogram
from eigenlens_engine.settings.clusters import Clustering, Distance

MOST_TREE_ROWS = 10_000  # whose distances take 800 MB while they are linked
MOST_FITTED_ROWS = 20_000  # of k-means
N_STARTS = 10
N_RESAMPLES = 50
EUCLIDEAN = Fix("Use Euclidean distance", (("clusters.distance", "euclidean"),))


def check_method(method: Clustering, distance: Distance, n_rows: int) -> None:
    if n_rows < 3:
        raise DataError(f"Clustering needs at least three rows; there are {n_rows}.")
    if method == "kmeans" and distance in ("bray", "jaccard"):
        text = f"k-means averages rows, which {TITLES[distance]} distance does not allow. Use a linkage."
        raise SettingsError(text, fix=Fix("Use average linkage", (("clusters.method", "average"),)))
    if method != "kmeans" and n_rows > MOST_TREE_ROWS:
        text = f"A dendrogram is limited to {MOST_TREE_ROWS:,} rows, and there are {n_rows:,}. k-means has no limit."
        raise LimitError(text, fix=Fix("Use k-means", (("clusters.method", "kmeans"),)))


def check_count(k: int, most: int) -> None:
    if not 1 <= k <= most:
        text = f"The number of clusters must be from 1 to {most:,} here, not {k:,}."
        raise SettingsError(text, fix=Fix("Let the test choose", (("clusters.k", None),)))


def k_means(points: Floats, k: int, seed: int, progress: Progress = silent, n_starts: int = N_STARTS) -> Ints:
    """The best of several starts. There are fewer than `k` clusters only if there are fewer different rows."""
    from sklearn.cluster import KMeans

    fitted = points[sampled_rows(len(points), MOST_FITTED_ROWS)]
    k = min(k, len({row.tobytes() for row in fitted}))
    fits = []
    for start, state in enumerate(np.random.SeedSequence(seed).generate_state(n_starts)):
        progress(start / n_starts, f"Looking for {counted(k, 'centre')}")
        fits.append(KMeans(k, n_init=1, random_state=state).fit(fitted))
    return np.asarray(min(fits, key=lambda fit: fit.inertia_).predict(points))


def silhouettes(pairs: Floats, labels: Ints, progress: Progress = silent) -> Floats:
    """Of each row, straight from the condensed distances, whose square would double the memory."""
    sizes, rows = np.bincount(labels), np.arange(len(labels))
    if np.count_nonzero(sizes) < 2:
        return np.full(len(labels), np.nan)
    sums, done = np.zeros((len(sizes), len(labels))), 0
    for row in range(len(labels) - 1):
        if not row % 500:
            progress(done / len(pairs), "Measuring silhouettes")
        later = pairs[done : (done := done + len(labels) - row - 1)]
        sums[:, row] += np.bincount(labels[row + 1 :], later, len(sizes))
        sums[labels[row], row + 1 :] += later
    within = sums[labels, rows] / np.maximum(sizes[labels] - 1, 1)
    sums[labels, rows] = np.inf
    nearest = (sums[sizes > 0] / sizes[sizes > 0, None]).min(axis=0)
    wider = np.maximum(within, nearest)
    return np.divide(nearest - within, wider, out=np.zeros(len(labels)), where=(sizes[labels] > 1) & (wider > 0))


def crossed(first: Ints, second: Ints, shape: tuple[int, int]) -> Ints:
    return np.bincount(first.astype(np.int64) * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)


def adjusted_rand(counts: Ints) -> float:
    """From the crossed counts. scikit-learn's would cost a second to import before the page can show anything."""
    both, first, second, every = (
        float(np.sum(n * (n - 1.0))) for n in (counts, counts.sum(1), counts.sum(0), counts.sum())
    )
    expected, most = first * second / every, (first + second) / 2
    return (both - expected) / (most - expected) if most > expected else 1.0


def stability(
    square: Floats, labels: Ints, k: int, units: Ints, method: Clustering, seed: int, progress: Progress = silent
) -> Floats:
    """Each cluster's mean Jaccard overlap with its best match, over bootstrap samples of the units (Hennig, 2007).

    `square` holds the distances, or for k-means the points. A unit that is drawn twice counts once.
    """
    from scipy.spatial.distance import squareform

    rng, n_units = np.random.default_rng(seed), units.max() + 1
    total, seen = np.zeros(k), np.zeros(k)
    for done in range(N_RESAMPLES):
        progress(done / N_RESAMPLES, "Clustering resampled rows")
        rows = np.flatnonzero(np.isin(units, rng.integers(n_units, size=n_units)))
        if len(rows) <= k:
            continue
        if method == "kmeans":
            again = k_means(square[rows], k, seed + done, n_starts=3)
        else:
            again = Dendrogram.of(squareform(square[np.ix_(rows, rows)], checks=False), method).cut(k)
        shared = crossed(labels[rows], again, (k, k))
        sizes = shared.sum(axis=1)
        total += (shared / np.maximum(sizes[:, None] + shared.sum(axis=0) - shared, 1)).max(axis=1)
        seen += sizes > 0
    return np.divide(total, seen, out=np.full(k, np.nan), where=seen > 0)


def group_means(values: Floats, codes: Ints, n_groups: int) -> Floats:
    """Rows with the code -1 take no part."""
    from scipy.sparse import csr_array

    rows = np.flatnonzero(codes >= 0)
    weights = 1 / np.bincount(codes[rows])[codes[rows]]
    return np.asarray(csr_array((weights, (codes[rows], rows)), shape=(n_groups, len(values))) @ values)


def contrasts(values: Floats, codes: Ints) -> tuple[Floats, Floats, Floats]:
    """Groups by features: the mean inside, the mean outside, and their difference in pooled standard deviations."""
    if (codes < 0).any():
        values, codes = values[codes >= 0], codes[codes >= 0]
    sizes, middle, n_rows = np.bincount(codes)[:, None], values.mean(axis=0), len(values)
    inside = group_means(values, codes, len(sizes))
    difference = (inside - middle) * n_rows / (n_rows - sizes)
    total = n_rows * values.var(axis=0)
    within = np.maximum(total - difference**2 * sizes * (n_rows - sizes) / n_rows, 1e-6 * total)
    spread = np.sqrt(within / max(n_rows - 2, 1))
    return inside, inside - difference, np.divide(difference, spread, out=np.zeros_like(inside), where=spread > 0)
