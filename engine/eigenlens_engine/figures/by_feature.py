"""One value for each feature: bars for the largest, or curves where the features are a spectrum."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.axis import SpectralAxis
from eigenlens_engine.core.figure import Axis, Bars, Curve, Figure, Guide, Labels, Layer, Points
from eigenlens_engine.core.notices import listed
from eigenlens_engine.figures.marks import NEUTRALS
from eigenlens_engine.figures.spectrum import band_tops, curve_axis
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run

_PEAKS_NAMED = 4
_PEAK_REACH = 5  # points to either side


def leading(values: Floats, most: int) -> Ints:
    """The columns that are largest in any row: by rank, so that no row with a few large values crowds out the rest."""
    by_rank = np.argsort(-np.abs(values), axis=1)[:, :most].T.ravel()
    return np.array(list(dict.fromkeys(by_rank.tolist()))[:most])


def peaks(sizes: Floats) -> Ints:
    """The highest of a spectrum. Neighbours all say the same, so only the top of each counts."""
    around = np.lib.stride_tricks.sliding_window_view(np.pad(sizes, _PEAK_REACH), 2 * _PEAK_REACH + 1).max(axis=1)
    tops = np.flatnonzero((sizes == around) & (sizes > 0))
    return tops[np.argsort(-sizes[tops], kind="stable")[:_PEAKS_NAMED]]


def largest_title(title: str, n_shown: int, n_all: int) -> str:
    return title if n_shown == n_all else f"{title}: the largest {n_shown} of {n_all:,}"


def feature_figure(
    run: Run,
    title: str,
    axis: Axis,
    series: Mapping[str, Floats],
    most: int = 14,
    interval: Floats | None = None,
    named: Sequence[str] = (),
) -> Figure:
    """`interval` holds the low and high ends of a single series. `named` are the `leaders` that a headline names."""
    features = chosen_features(run).features
    if spectrum := curve_axis(run):
        return curve_figure(title, axis, features, spectrum, series, interval, named)
    return bar_figure(title, axis, features, series, most, interval)


def curve_figure(
    title: str,
    axis: Axis,
    features: Sequence[str],
    spectrum: SpectralAxis,
    series: Mapping[str, Floats],
    interval: Floats | None = None,
    named: Sequence[str] = (),
) -> Figure:
    """Without `named` bands, the peaks are labelled."""
    x, places = spectrum.broken(spectrum.positions), spectrum.broken(spectrum.places.astype(float))
    edges = None if interval is None else spectrum.broken(interval[:, spectrum.places])
    lone = [stretch.start for stretch in spectrum.stretches if stretch.stop - stretch.start == 1]

    def describe(values: Floats, at: int) -> str:
        return f"{features[int(places[at])]}: {values[int(places[at])]:.4g}"

    layers: list[Layer] = [Guide(0, vertical=False, dashed=False)]
    for colour, (name, values) in zip(cycle(NEUTRALS), series.items()):
        y, band = spectrum.broken(values[spectrum.places]), None if edges is None else (edges[0], edges[1])
        layers.append(Curve(x, y, colour, name, width=1.5, band=band, describe=partial(describe, values)))
        if lone:
            layers.append(Points(spectrum.positions[lone], values[spectrum.places[lone]], colour, size=4))
    layers.append(_peak_labels([features[place] for place in spectrum.places.tolist()], spectrum, series, named))
    if others := [features[place] for place in np.delete(np.arange(len(features)), spectrum.places).tolist()]:
        title = f"{title} (not drawn: {listed(others, 2)})"
    return Figure(title, spectrum.drawn, axis, layers)


def _peak_labels(
    features: list[str], spectrum: SpectralAxis, series: Mapping[str, Floats], named: Sequence[str]
) -> Labels:
    values = np.nan_to_num(np.array(list(series.values()))[:, spectrum.places])
    sizes = np.abs(values).max(axis=0)
    tops = band_tops(features, sizes, named) if named else {features[top]: top for top in peaks(sizes)}
    at = np.array(list(tops.values()), dtype=np.intp)
    return Labels(spectrum.positions[at], values[np.abs(values[:, at]).argmax(axis=0), at], list(tops))


def bar_figure(
    title: str, axis: Axis, features: Sequence[str], series: Mapping[str, Floats], most: int, interval: Floats | None
) -> Figure:
    values = np.array(list(series.values()))
    top = leading(values, most)
    top = top[np.argsort(-values[0, top], kind="stable")]
    width = 0.8 / len(series)
    places = (np.arange(len(top)) + (place - (len(series) - 1) / 2) * width for place in range(len(series)))
    bars = [
        Bars(heights[top], positions, colour, name, horizontal=True, width=width)
        for colour, name, heights, positions in zip(cycle(NEUTRALS), series, values, places)
    ]
    if interval is not None:
        bars = [replace(bars[0], interval=(interval[0, top], interval[1, top]), opacity=0.6)]
    names = Axis(names=[features[place] for place in top])
    return Figure(largest_title(title, len(top), len(features)), axis, names, [*bars, Guide(0, dashed=False)])
