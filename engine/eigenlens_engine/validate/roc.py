"""The ROC curve, and how sure its area is."""

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats, Ints

_NORMAL_95 = 1.959963984540054
_FEWEST_MISSES = 10  # with fewer, a sample that is lucky shows too little variance as well, and none at an area of 1


def roc_curve(is_positive: Bools, scores: Floats) -> tuple[Floats, Floats]:
    """The shares of the negatives and of the positives at or above each score, from the highest down."""
    order = np.argsort(-scores, kind="stable")
    ends = np.append(np.flatnonzero(np.diff(scores[order])), len(scores) - 1)
    false, true = (np.append(0, np.cumsum(side[order])[ends]) / side.sum() for side in (~is_positive, is_positive))
    return false, true


def auc_with_interval(
    sides: Bools, scores: Floats, groups: Ints | None = None, widening: float = 1
) -> tuple[float, float, float]:
    """The mean area and DeLong's 95% interval, for replicates in Obuchowski's form. It is widened for few samples.

    `sides` is rows by classes, each against the rest, and `scores` repeats by rows by classes.
    """
    units = np.arange(len(sides)) if groups is None else np.unique(groups, return_inverse=True)[1]
    areas, variances = [], []
    for repeat in scores:
        found = [_influences(side, column, units) for side, column in zip(sides.T, repeat.T, strict=True)]
        areas.append(np.mean([area for area, _ in found]))
        variances.append(np.sum(np.mean([by_unit for _, by_unit in found], axis=0) ** 2))
    area, reach = float(np.mean(areas)), widening * _NORMAL_95 * float(np.sqrt(np.mean(variances)))
    low, high = max(area - reach, 0), min(area + reach, 1)
    fewer, more = min(sorted(len(np.unique(units[own])) for own in (side, ~side)) for side in sides.T)
    fewer *= max(sides.shape[1] - 1, 1)  # a mean over classes rests on the samples of each
    if fewer * min(area, 1 - area) < _FEWEST_MISSES:
        least, most = _score_interval(area, fewer, more, widening * _NORMAL_95)
        low, high = min(low, least), max(high, most)
    return area, low, high


def _score_interval(area: float, m: int, n: int, z: float) -> tuple[float, float]:
    """Newcombe's: the true areas that could have given this one, each judged by the variance that it would have."""
    true = np.linspace(0, 1, 10_001)
    variance = true * (1 - true) * (1 + ((m + n) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))) / (m * n)
    possible = np.append(true[(area - true) ** 2 <= z**2 * variance], area)
    return float(possible.min()), float(possible.max())


def _influences(is_positive: Bools, scores: Floats, units: Ints) -> tuple[float, Floats]:
    """The area, and each unit's part in its error."""
    by_unit, area = np.zeros(units.max() + 1), 0.0
    for side, signed in ((~is_positive, -scores), (is_positive, scores)):
        others = np.sort(signed[~side])
        beaten = sum(np.searchsorted(others, signed[side], end) for end in ("left", "right")) / (2 * len(others))
        area, count = float(np.mean(beaten)), len(np.unique(units[side]))
        parts = (beaten - area) / side.sum() * np.sqrt(count / max(count - 1, 1))
        by_unit += np.bincount(units[side], parts, len(by_unit))
    return area, by_unit
