"""What the marks of a plot can show."""

import numpy as np

from eigenlens_engine.core.arrays import Floats

RASTER_FROM = 4000  # points; markers cost about 5 ms a thousand
N_SHAPES = 10


def finite_span(values: Floats) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    return (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
