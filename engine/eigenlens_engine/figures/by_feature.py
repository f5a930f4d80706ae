"""One value for each feature: bars for the largest, or curves where the features are a spectrum."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.figure import Axis, Bars, Curve, Figure, Guide
from eigenlens_engine.figures.spectrum import curve_axis
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run


def leading(values: Floats, most: int) -> Ints:
    """The columns that are largest in any row: by rank, so that no row with a few large values crowds out the rest."""
    by_rank = np.argsort(-np.abs(values), axis=1)[:, :most].T.ravel()
    return np.array(list(dict.fromkeys(by_rank.tolist()))[:most])


def largest_title(title: str, n_shown: int, n_all: int) -> str:
    return title if n_shown == n_all else f"{title}: the largest {n_shown} of {n_all:,}"


def feature_figure(
    run: Run, title: str, axis: Axis, series: Mapping[str, Floats], most: int = 14, interval: Floats | None = None
) -> Figure:
    """`interval` holds the low and high ends of a single series."""
    features = chosen_features(run).features
    if spectrum := curve_axis(run):
        band = None if interval is None else (interval[0], interval[1])
        curves = [
            Curve(
                spectrum.positions,
                values,
                place,
                name,
                width=1.5,
                band=band,
                describe=lambda at, values=values: f"{features[at]}: {values[at]:.4g}",  # type: ignore[misc]
            )
            for place, (name, values) in enumerate(series.items())
        ]
        return Figure(title, Axis(spectrum.title), axis, [Guide(0, vertical=False, dashed=False), *curves])
    return _bar_figure(title, axis, features, series, most, interval)


def _bar_figure(
    title: str, axis: Axis, features: Sequence[str], series: Mapping[str, Floats], most: int, interval: Floats | None
) -> Figure:
    values = np.array(list(series.values()))
    top = leading(values, most)
    top = top[np.argsort(-values[0, top], kind="stable")]
    width = 0.8 / len(series)
    places = (np.arange(len(top)) + (place - (len(series) - 1) / 2) * width for place in range(len(series)))
    bars = [
        Bars(heights[top], positions, colour, name, horizontal=True, width=width)
        for colour, (name, heights, positions) in enumerate(zip(series, values, places, strict=True))
    ]
    if interval is not None:
        bars = [replace(bars[0], interval=(interval[0, top], interval[1, top]), opacity=0.6)]
    names = Axis(names=[features[place] for place in top])
    return Figure(largest_title(title, len(top), len(features)), axis, names, [*bars, Guide(0, dashed=False)])
