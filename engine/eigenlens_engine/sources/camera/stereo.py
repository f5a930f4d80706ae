"""Where the axes of several images cross: on the sky the shower's direction, on the ground its impact point."""

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints

SMALLEST_CROSSING = 5.0  # degrees; between two equally good axes


def crossings(event: Ints, n_events: int, through: Floats, angle: Floats, weight: Floats) -> Floats:
    """For each event, the point with the least weighted squared distance to its lines; NaN if they fix none.

    Line i belongs to `event[i]` and runs through the point `through[i]` at `angle[i]` degrees.
    """
    known = np.isfinite(through).all(axis=1) & (weight > 0)
    event, through, radians, weight = event[known], through[known], np.radians(angle[known]), weight[known]
    nx, ny = -np.sin(radians), np.cos(radians)
    distance = nx * through[:, 0] + ny * through[:, 1]

    def normal_matrix(weights: Floats) -> list[Floats]:
        terms = (nx * nx, nx * ny, ny * ny, nx * distance, ny * distance)
        return [np.bincount(event, weights * term, n_events).astype(np.float64) for term in terms]

    # For two lines, 4 det / trace² of the unweighted matrix is the squared sine of the angle between them.
    xx, xy, yy, _, _ = normal_matrix(np.ones_like(weight))
    crosses = 4 * (xx * yy - xy**2) > (np.sin(np.radians(SMALLEST_CROSSING)) * (xx + yy)) ** 2
    xx, xy, yy, bx, by = normal_matrix(weight)
    determinant = xx * yy - xy**2
    determinant[~crosses | (determinant <= 0)] = np.nan
    return np.column_stack([yy * bx - xy * by, xx * by - xy * bx]) / determinant[:, None]


def axis_weight(size: Floats, length: Floats, width: Floats) -> Floats:
    """A bright, slim image knows its axis best, and a round one not at all. Images that were not measured get 0."""
    slimness = 1 - width / np.where(length > 0, length, np.nan)
    return np.nan_to_num(size * slimness**2)
