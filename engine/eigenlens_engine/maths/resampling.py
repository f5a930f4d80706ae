"""Spectra brought onto another grid."""

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats
from eigenlens_engine.core.axis import SpectralAxis

_LEAST_SMOOTHNESS = 0.7


def covered(axis: SpectralAxis, positions: Floats, reach: float = 0.01) -> Bools:
    """Which positions lie within a measured stretch, or no more than `reach` of a step beyond its ends."""
    is_covered = np.zeros(len(positions), dtype=bool)
    for stretch in axis.stretches:
        own = np.sort(axis.positions[stretch], kind="stable")
        below, above = reach * np.diff(own)[[0, -1]] if len(own) > 1 else (0, 0)
        is_covered |= (positions >= own[0] - below) & (positions <= own[-1] + above)
    return is_covered


def resampled(values: Floats, axis: SpectralAxis, positions: Floats, reach: float = 0.01) -> Floats:
    """Rows of values at the axis's points, interpolated linearly; NaN where not `covered`.

    Within the reach beyond an end, the value at that end is held.
    """
    order = np.argsort(axis.positions, kind="stable")
    own = axis.positions[order]
    if len(axis.stretches) == 1 and len(values) == 1 and values.ndim == 2:  # as for each file of a folder
        return np.where(covered(axis, positions, reach), np.interp(positions, own, values[0][order]), np.nan)[None]
    left = np.clip(np.searchsorted(own, positions) - 1, 0, len(own) - 2)
    share = np.clip((positions - own[left]) / (own[left + 1] - own[left]), 0, 1)
    stretch = np.searchsorted([each.stop for each in axis.stretches], order, side="right")
    share = np.where(stretch[left] == stretch[left + 1], share, share.round())
    # A point that is met exactly must not inherit its neighbour's missing value.
    low, high = values[..., order[left + (share == 1)]], values[..., order[left + (share > 0)]]
    return np.where(covered(axis, positions, reach), low + share * (high - low), np.nan)


def is_smooth(profile: Floats) -> bool:
    """Whether neighbours are so alike that there is something to interpolate."""
    profile = profile / (np.abs(profile).max() or 1)
    wiggle = profile - profile.mean()
    return bool(wiggle[1:] @ wiggle[:-1] > _LEAST_SMOOTHNESS * (wiggle @ wiggle))
