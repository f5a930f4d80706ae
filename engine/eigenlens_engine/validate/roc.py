"""The ROC curve, and how sure its area is."""

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats, Ints

_NORMAL_95 = 1.959963984540054


def roc_curve(is_positive: Bools, scores: Floats) -> tuple[Floats, Floats]:
    """The shares of the negatives and of the positives at or above each score, from the highest down."""
    order = np.argsort(-scores, kind="stable")
    ends = np.append(np.flatnonzero(np.diff(scores[order])), len(scores) - 1)
    false, true = (np.append(0, np.cumsum(side[order])[ends]) / side.sum() for side in (~is_positive, is_positive))
    return false, true


def auc_with_interval(
    sides: Bools, scores: Floats, groups: Ints | None = None, widening: float = 1
) -> tuple[float, float, float]:
    """The mean area and DeLong's 95% interval, for replicates in Obuchowski's form.

    `sides` is rows by classes, each against the rest, and `scores` repeats by rows by classes.
    """
    units = np.arange(len(sides)) if groups is None else np.unique(groups, return_inverse=True)[1]
    areas, variances = [], []
    for repeat in scores:
        found = [_influences(side, column, units) for side, column in zip(sides.T, repeat.T, strict=True)]
        areas.append(np.mean([area for area, _ in found]))
        variances.append(np.sum(np.mean([by_unit for _, by_unit in found], axis=0) ** 2))
    area, reach = float(np.mean(areas)), widening * _NORMAL_95 * float(np.sqrt(np.mean(variances)))
    if area == 1:  # no variance is seen, but so few pairs could all fall right by luck
        pairs = [min(len(np.unique(units[side])), len(np.unique(units[~side]))) for side in sides.T]
        return area, float(np.mean(0.025 ** (1 / np.array(pairs)))), area
    return area, max(area - reach, 0), min(area + reach, 1)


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
