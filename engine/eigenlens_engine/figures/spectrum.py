"""What changes when the features are a spectrum: curves for bars, bands for single features, and the scaling."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.axis import SpectralAxis
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Fix, Notice
from eigenlens_engine.maths.pca import fit_pca
from eigenlens_engine.maths.sampling import sampled_rows
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.spectrum import spectral_axis
from eigenlens_engine.stages import Run, stage

_TELLING_ROWS = 100


@stage
def _detected_axis(run: Run) -> SpectralAxis | None:
    given, scale = chosen_features(run), run.read(lambda recipe: recipe.pca.scale)
    with suppress(DataError):  # nothing varies in these rows
        first = fit_pca(given.values[sampled_rows(len(given.values), _TELLING_ROWS)], 1, scale).components[0]
        return spectral_axis(given.features, given.units, first)
    return None


def curve_axis(run: Run) -> SpectralAxis | None:
    """The axis to draw curves on, or None for bars."""
    style = run.read(lambda recipe: recipe.pca_view.meaning.style)
    axis = None if style == "bars" else _detected_axis(run)
    if axis is None and style == "curves":
        places = np.arange(len(chosen_features(run).features))
        return SpectralAxis(places.astype(float) + 1, places, unnamed="Feature number")
    return axis


def advise_on_scaling(run: Run) -> None:
    if run.read(lambda recipe: recipe.pca.scale == "standard") and _detected_axis(run):
        text = "Spectra are usually only centred: standardising gives the noise of a flat region the weight of a peak."
        run.note(Notice("standardised-spectrum", text, fix=Fix("Centre only", (("pca.scale", "none"),))))


def leaders(run: Run, weights: Floats, least: float, most: int = 3) -> list[tuple[str, bool]]:
    """The names of the features that weigh most, from a size of `least` on, and whether each weight is positive.

    Neighbours in a spectrum all say the same, so there a stretch of them counts as one band.
    """
    features, signs = chosen_features(run).features, np.sign(weights) * (np.abs(weights) >= least)
    is_start = np.ones(len(signs), dtype=bool)
    if axis := _detected_axis(run):
        for places in (axis.places[stretch] for stretch in axis.stretches):
            is_start[places[1:]] = (np.diff(signs[places]) != 0) | (np.diff(places) > 1)
    starts = np.flatnonzero(is_start)
    ends, totals = np.append(starts[1:], len(signs)) - 1, np.add.reduceat(weights * signs, starts)
    return [
        (" to ".join(dict.fromkeys((features[starts[at]], features[ends[at]]))), bool(signs[starts[at]] > 0))
        for at in np.argsort(-totals, kind="stable")[:most]
        if totals[at] > 0
    ]


def band_tops(features: Sequence[str], sizes: Floats, names: Sequence[str]) -> dict[str, int]:
    """For each of these `leaders`, the position of its largest feature."""
    places, tops = {name: place for place, name in enumerate(features)}, {}
    for name in names:
        if ends := [places[name]] if name in places else [places[end] for end in name.split(" to ") if end in places]:
            tops[name] = min(ends) + int(sizes[min(ends) : max(ends) + 1].argmax())
    return tops
