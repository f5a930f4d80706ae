"""The ellipse in which a further row of a class falls 95% of the time, if the class is normally distributed."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.notices import Notice, listed

MOST_ELLIPSES = 60
FEWEST_ROWS = 4  # three would need a radius of 33 standard deviations
_ANGLES = np.linspace(0, 2 * np.pi, 121)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


@dataclass(frozen=True, eq=False)
class Ellipses:
    outlines: dict[int, Floats]  # by group code: the x and y of a closed curve
    notices: tuple[Notice, ...]


def centred_ellipse(variances: Floats, n: int) -> Floats:
    """By Hotelling's limit for a new row, in closed form: a few rows give only a rough mean and covariance."""
    radius = float(np.sqrt((n - 1 / n) * (0.05 ** (-2 / (n - 2)) - 1)))
    return radius * _CIRCLE * np.sqrt(variances)


def class_ellipses(x: Floats, y: Floats, groups: Groups, replicates: Ints | None = None) -> Ellipses:
    counts = np.bincount(groups.codes[groups.codes >= 0], minlength=len(groups.labels))
    if np.count_nonzero(counts) > MOST_ELLIPSES:
        text = f"No ellipses: there are more than {MOST_ELLIPSES} classes."
        return Ellipses({}, (Notice("ellipses-omitted", text),))
    outlines, small, flat = {}, [], []
    # In units of the whole cloud, so that "on a line" does not depend on the axes' units.
    extent = np.array([np.ptp(x) or 1, np.ptp(y) or 1])
    for code in np.flatnonzero(counts).tolist():
        n = counts[code] if replicates is None else len(np.unique(replicates[groups.codes == code]))
        if n < FEWEST_ROWS:
            small.append(groups.labels[code])
            continue
        points = np.column_stack([x[groups.codes == code], y[groups.codes == code]])
        variances, axes = np.linalg.eigh(np.cov((points / extent).T))
        if variances[0] <= max(1e-12 * variances[1], 1e-24):
            flat.append(groups.labels[code])
            continue
        outlines[code] = points.mean(axis=0) + centred_ellipse(variances, n) @ axes.T * extent
    reasons = (("fewer than four independent rows", small), ("the rows lie on a line", flat))
    notices = (Notice("ellipses-omitted", f"No ellipse for {listed(names)}: {why}.") for why, names in reasons if names)
    return Ellipses(outlines, tuple(notices))
