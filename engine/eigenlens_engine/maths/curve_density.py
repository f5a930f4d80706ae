"""Many curves drawn into one picture."""

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.axis import SpectralAxis
from eigenlens_engine.maths.resampling import covered

_WIDTH, _HEIGHT = 700, 220


def curve_density(values: Floats, axis: SpectralAxis) -> tuple[Ints, tuple[float, float, float, float]]:
    """How many of the rows' curves cross each cell, heights by positions, and the x and y ranges that these span."""
    low, high = float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))
    high = high if high > low else low + max(abs(low), 1)
    rising = slice(None, None, 1 if axis.positions[0] < axis.positions[-1] else -1)
    positions, edges = axis.positions[rising], np.linspace(axis.positions.min(), axis.positions.max(), _WIDTH + 1)
    heights = np.empty(values.shape, np.float32)
    np.subtract(values, low, out=heights, casting="same_kind")
    heights = np.ascontiguousarray(heights.T[rising]) * np.float32((_HEIGHT - 0.01) / (high - low))
    before = np.clip(np.searchsorted(positions, edges, side="right") - 1, 0, len(positions) - 2)
    share = ((edges - positions[before]) / np.diff(positions)[before]).astype(np.float32)[:, None]
    at_edges = heights[before] * (1 - share) + heights[before + 1] * share
    bottoms, tops = np.minimum(at_edges[:-1], at_edges[1:]), np.maximum(at_edges[:-1], at_edges[1:])
    # A peak between two edges counts too, however narrow.
    for offset in range(1, int(np.diff(before).max()) + 1):
        inner = heights[np.minimum(before[:-1] + offset, before[1:])]
        has_point = (np.diff(before) >= offset)[:, None]
        np.minimum(bottoms, inner, out=bottoms, where=has_point)
        np.maximum(tops, inner, out=tops, where=has_point)
    is_covered = covered(axis, edges)
    is_drawn = ~np.isnan(tops) & (is_covered[:-1] & is_covered[1:])[:, None]
    starts, size = np.arange(_WIDTH, dtype=np.int32)[:, None] * (_HEIGHT + 1), _WIDTH * (_HEIGHT + 1)
    entering, leaving = (
        np.bincount((np.where(is_drawn, ends, 0).astype(np.int32) + starts).ravel(), minlength=size)
        for ends in (bottoms, tops + 1)
    )
    counts = np.cumsum((entering - leaving).reshape(_WIDTH, -1), axis=1)[:, :-1]
    return counts.T, (edges[0], edges[-1], low, high)
