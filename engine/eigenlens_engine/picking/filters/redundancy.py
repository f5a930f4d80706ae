"""Which features say the same thing. The correlation matrix is walked in strips and never held whole."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.picking.candidates.summary import Correlations

_CELLS_AT_ONCE = 2**20
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Pairs:
    """The strongest first."""

    first: Ints
    second: Ints
    r: Floats


def strongest_pairs(correlations: Correlations, count: int, progress: Progress = silent) -> Pairs:
    n_features = len(correlations.layout)
    step = max(_CELLS_AT_ONCE // len(correlations.mean), 1)
    cells, r = np.empty(0, dtype=np.intp), np.empty(0)
    for start in range(0, n_features, step):
        progress(start / n_features, "Looking for correlated pairs")
        strip = correlations.of_features(np.arange(start, min(start + step, n_features)))
        strengths = np.abs(strip[:, start:])
        strengths[np.tril_indices(len(strip))] = -1
        least = abs(r[-1]) if len(r) == count else 0
        rows, columns = np.nonzero(strengths >= least)
        if len(rows) > count:
            best = np.argpartition(-strengths[rows, columns], count)[:count]
            rows, columns = rows[best], columns[best]
        cells = np.append(cells, (rows + start) * n_features + columns + start)
        r = np.append(r, strip[rows, columns + start])
        kept = np.lexsort((cells, -np.abs(r)))[:count]
        cells, r = cells[kept], r[kept]
    return Pairs(cells // n_features, cells % n_features, r)


def group_keepers(correlations: Correlations, threshold: float, progress: Progress = silent) -> Ints:
    """For each feature, the one that stands for it: itself, or an earlier keeper with |r| of `threshold` or more.

    The target has no say, so leaving out all but the keepers cannot flatter a later validation.
    """
    n_features = len(correlations.layout)
    step = max(_CELLS_AT_ONCE // len(correlations.mean), 1)
    keepers = np.full(n_features, -1)
    while len(waiting := np.flatnonzero(keepers < 0)):
        progress(1 - len(waiting) / n_features, "Grouping correlated features")
        strip = np.abs(correlations.of_features(waiting[:step])) >= threshold - _ROUNDING
        for feature, is_close in zip(waiting[:step], strip, strict=True):
            if keepers[feature] < 0:
                keepers[is_close & (keepers < 0)] = feature
                keepers[feature] = feature
    return keepers


def clustered_order(matrix: Floats) -> Ints:
    """Average linkage on 1 − |r|, so that a feature and its mirror image end up side by side."""
    from scipy.cluster import hierarchy

    if len(matrix) < 3:
        return np.arange(len(matrix))
    distances = 1 - np.abs(matrix[np.triu_indices(len(matrix), 1)])
    return np.asarray(hierarchy.leaves_list(hierarchy.linkage(distances, "average", optimal_ordering=True)))
