"""Whether the columns are points along a spectrum, so that a value for each is best drawn as a curve."""

from collections.abc import Sequence

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.axis import SpectralAxis, axis_of

_FEWEST_POINTS = 16
_SHORTEST_STRETCH = 6  # on average
_LEAST_SMOOTHNESS = 0.7


def spectral_axis(names: Sequence[str], units: Sequence[str], profile: Floats) -> SpectralAxis | None:
    """The names' axis, if it has a unit. gene1, gene2 ... have none, and unlike X900, X902 ... are not smooth.

    `profile` holds a value for each name that a spectrum would give smoothly, such as the first loadings.
    """
    axis = axis_of(tuple(names), tuple(units))
    # Scattered points, such as a list of peaks, make no curve.
    if axis is None or len(axis.places) < max(_FEWEST_POINTS, _SHORTEST_STRETCH * len(axis.stretches)):
        return None
    return axis if axis.unit or is_smooth(profile[axis.places]) else None


def is_smooth(profile: Floats) -> bool:
    profile = profile / (np.abs(profile).max() or 1)
    wiggle = profile - profile.mean()
    return bool(wiggle[1:] @ wiggle[:-1] > _LEAST_SMOOTHNESS * (wiggle @ wiggle))
