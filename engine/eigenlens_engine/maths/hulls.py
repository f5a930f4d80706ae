"""The convex hull of points in a plane. scipy's would be imported on the window's thread, and stall it."""

import numpy as np

from eigenlens_engine.core.arrays import Floats


def convex_hull(points: Floats) -> Floats:
    """Its corners as a closed curve, by quickhull."""
    ends = [points[points[:, 0] == x] for x in (points[:, 0].min(), points[:, 0].max())]
    first, last = ends[0][ends[0][:, 1].argmin()], ends[1][ends[1][:, 1].argmax()]
    corners, waiting = [], [(last, first, points), (first, last, points)]
    while waiting:
        start, end, rest = waiting.pop()
        heights = (end[0] - start[0]) * (rest[:, 1] - start[1]) - (end[1] - start[1]) * (rest[:, 0] - start[0])
        if (heights > 0).any():
            peak, beyond = rest[heights.argmax()], rest[heights > 0]
            waiting += [(peak, end, beyond), (start, peak, beyond)]
        else:
            corners.append(start)
    return np.array([*corners, first])
