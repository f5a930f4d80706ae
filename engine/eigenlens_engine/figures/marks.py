"""What the marks of a plot can show."""

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.figure import Hex

RASTER_FROM = 4000  # points; markers cost about 5 ms a thousand
N_SHAPES = 10
# For series that are no classes, such as loadings: subdued, unlike any palette, and legible on light and dark.
NEUTRALS = tuple(map(Hex, ("#56657c", "#c2a683", "#8a5a9e", "#8fb0a9", "#8c5a3c", "#a9a9c9", "#66753a", "#d19a9a")))


def finite_span(values: Floats) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    return (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
