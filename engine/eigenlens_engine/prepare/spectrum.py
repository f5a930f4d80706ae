"""Whether the columns are points along a spectrum, so that a value for each is best drawn as a curve."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats

_FEWEST_POINTS = 16
_LEAST_SMOOTHNESS = 0.7
_NUMBERED = re.compile(r"(\D*?)(-?\d*[.,]?\d+)(.*)", re.DOTALL)
_QUANTITIES = {
    "Wavelength": ("nm", "µm", "μm", "um", "Å"),
    "Wavenumber": ("cm-1", "cm⁻¹", "cm^-1", "1/cm"),
    "Frequency": ("Hz", "kHz", "MHz", "GHz"),
    "Energy": ("eV", "keV", "MeV"),
    "Chemical shift": ("ppm",),
}


@dataclass(frozen=True, eq=False)
class SpectralAxis:
    positions: Floats  # of each feature
    title: str


def spectral_axis(names: Sequence[str], units: Sequence[str], profile: Floats) -> SpectralAxis | None:
    """Names must differ only in a number that rises or falls. gene1, gene2 ... do that too, but are not smooth.

    `profile` holds a value for each name that a spectrum would give smoothly, such as the first loadings.
    """
    matches = [_NUMBERED.fullmatch(name) for name in names]
    parts = [match.groups() for match in matches if match]
    if len(parts) < max(len(names), _FEWEST_POINTS) or len({(before, after) for before, _, after in parts}) > 1:
        return None
    positions = np.array([float(number.replace(",", ".")) for _, number, _ in parts])
    # In "band-1", "band-2" the hyphen is no minus sign.
    positions = np.abs(positions) if parts[0][0].strip() else positions
    steps = np.diff(positions)
    if not ((steps > 0).all() or (steps < 0).all()):
        return None
    unit = parts[0][2].strip(" _()[]") or units[0]
    if quantity := next((name for name, known in _QUANTITIES.items() if unit in known), None):
        return SpectralAxis(positions, f"{quantity} ({unit})")
    profile = profile / (np.abs(profile).max() or 1)
    wiggle = profile - profile.mean()
    is_smooth = wiggle[1:] @ wiggle[:-1] > _LEAST_SMOOTHNESS * (wiggle @ wiggle)
    return SpectralAxis(positions, "Position in the spectrum") if is_smooth else None
