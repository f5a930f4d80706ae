"""The ellipse that holds 95% of a class, if the class is normally distributed."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.notices import Notice, listed

MOST_ELLIPSES = 60
_RADIUS = np.sqrt(-2 * np.log(0.05))  # of the 95% point of χ² with two degrees of freedom
_ANGLES = np.linspace(0, 2 * np.pi, 121)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


@dataclass(frozen=True, eq=False)
class Ellipses:
    outlines: dict[int, Floats]  # by group code: the x and y of a closed curve
    notices: tuple[Notice, ...]


def class_ellipses(x: Floats, y: Floats, groups: Groups) -> Ellipses:
    counts = np.bincount(groups.codes[groups.codes >= 0], minlength=len(groups.labels))
    if np.count_nonzero(counts) > MOST_ELLIPSES:
        text = f"No ellipses: there are more than {MOST_ELLIPSES} classes."
        return Ellipses({}, (Notice("ellipses-omitted", text),))
    outlines, small, flat = {}, [], []
    # In units of the whole cloud, so that "on a line" does not depend on the axes' units.
    extent = np.array([np.ptp(x) or 1, np.ptp(y) or 1])
    for code in np.flatnonzero(counts).tolist():
        if counts[code] < 3:
            small.append(groups.labels[code])
            continue
        points = np.column_stack([x[groups.codes == code], y[groups.codes == code]])
        variances, axes = np.linalg.eigh(np.cov((points / extent).T))
        if variances[0] <= max(1e-12 * variances[1], 1e-24):
            flat.append(groups.labels[code])
            continue
        outlines[code] = points.mean(axis=0) + _RADIUS * (_CIRCLE * np.sqrt(variances)) @ axes.T * extent
    reasons = (("fewer than three rows", small), ("the rows lie on a line", flat))
    notices = (Notice("ellipses-omitted", f"No ellipse for {listed(names)}: {why}.") for why, names in reasons if names)
    return Ellipses(outlines, tuple(notices))
