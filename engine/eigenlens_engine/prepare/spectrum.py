"""Whether the columns are points along a spectrum, so that a value for each is best drawn as a curve."""

from collections.abc import Sequence

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.axis import SpectralAxis, axis_of
from eigenlens_engine.maths.resampling import is_smooth

_FEWEST_POINTS = 16
_SHORTEST_STRETCH = 6  # on average


def spectral_axis(names: Sequence[str], units: Sequence[str], profile: Floats) -> SpectralAxis | None:
    """The names' axis, if it has a unit. gene1, gene2 ... have none, and unlike X900, X902 ... are not smooth.

    `profile` holds a value for each name that a spectrum would give smoothly, such as the first loadings.
    """
    axis = axis_of(tuple(names), tuple(units))
    # Scattered points, such as a list of peaks, make no curve.
    if axis is None or len(axis.places) < max(_FEWEST_POINTS, _SHORTEST_STRETCH * len(axis.stretches)):
        return None
    return axis if axis.unit or is_smooth(profile[axis.places]) else None
