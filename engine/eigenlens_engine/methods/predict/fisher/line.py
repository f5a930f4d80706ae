"""Fisher's line: the boundary between two classes in the plane of two features."""

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.maths.lda import LdaModel


def threshold(model: LdaModel) -> float:
    """The score at which two classes are equally probable. It lies nearer to the rarer one."""
    (first, second), (n_first, n_second) = model.centres[:, 0], model.counts
    return float((first + second) / 2 - np.log(n_second / n_first) / (second - first))


def boundary(model: LdaModel, values: Floats) -> Floats:
    """The two ends of the line, far enough apart to cross all of `values`."""
    spread = values.std(axis=0)
    spread = np.where(spread > 0, spread, 1)
    normal = model.coefficients[0] * spread
    nearest = model.mean + normal * threshold(model) / (normal @ normal) * spread
    return line_through(nearest, np.array([-normal[1], normal[0]]) * spread, values)


def line_through(point: Floats, direction: Floats, values: Floats) -> Floats:
    """The two ends of a line that reaches past all of `values`."""
    extent = np.ptp(values, axis=0)
    pace = np.max(np.abs(direction) / np.where(extent > 0, extent, 1))
    return point + np.outer([-2, 2], direction / pace)
