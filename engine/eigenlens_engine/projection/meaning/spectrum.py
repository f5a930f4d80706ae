"""Whether the columns are points along a spectrum, so that a value for each is best drawn as a curve."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.arrays import Floats
from eigenlens_engine.projection.stages import pca_fit, pca_input
from eigenlens_engine.stages import Run, stage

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


def spectral_axis(names: Sequence[str], units: Sequence[str], first_loadings: Floats) -> SpectralAxis | None:
    """Names must differ only in a number that rises or falls. gene1, gene2 ... do that too, but are not smooth."""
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
    wiggle = first_loadings - first_loadings.mean()
    is_smooth = wiggle[1:] @ wiggle[:-1] > _LEAST_SMOOTHNESS * (wiggle @ wiggle)
    return SpectralAxis(positions, "Position in the spectrum") if is_smooth else None


@stage
def _detected_axis(run: Run) -> SpectralAxis | None:
    given = pca_input(run)
    return spectral_axis(given.features, given.units, pca_fit(run).components[0])


def curve_axis(run: Run) -> SpectralAxis | None:
    """The axis to draw curves on, or None for bars."""
    style = run.read(lambda recipe: recipe.pca_view.meaning.style)
    axis = None if style == "bars" else _detected_axis(run)
    if axis is None and style == "curves":
        return SpectralAxis(np.arange(1.0, len(pca_input(run).features) + 1), "Feature number")
    return axis
