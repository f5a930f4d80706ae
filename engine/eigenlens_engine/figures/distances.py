"""T² against Q, with their limits."""

import numpy as np

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.figure import Axis, Colour, Figure, Guide, Labels, Layer, Points
from eigenlens_engine.core.figure_rows import sample_points
from eigenlens_engine.figures.marks import RASTER_FROM
from eigenlens_engine.maths.model_distances import LEVELS, Distances

MOST_NAMED = 12
_LIMIT_COLOURS: tuple[Colour, ...] = ("warning", "bad")


def distance_figure(title: str, found: Distances, data: Dataset, colour_by: str | None) -> Figure:
    """Where there is no residual, the row number takes the place of Q."""
    has_q = bool(found.q.any())
    up = found.q if has_q else data.row_ids.astype(float) + 1
    beyond = np.flatnonzero(found.beyond(0.95))
    named = beyond[np.argsort(-found.remoteness[beyond])[:MOST_NAMED]]
    # In a raster, a lone row is a dot that needs a ring to be seen.
    rings = [Points(found.t2[named], up[named], "ink", size=9, hollow=True)] if len(up) >= RASTER_FROM else []
    layers: list[Layer] = [*rings, sample_points(data, found.t2, up, colour_by)]
    for level, colour, t2, q in zip(LEVELS, _LIMIT_COLOURS, found.t2_limits, found.q_limits, strict=True):
        layers.append(Guide(t2, f"{level:.0%}", colour=colour))
        layers += [Guide(q, f"{level:.0%}", vertical=False, colour=colour)] if has_q else []
    layers.append(Labels(found.t2[named], up[named], [data.row_name(row) for row in named]))
    across = Axis("Hotelling's T²: distance within the components")
    up_axis = Axis("Q: squared residual") if has_q else Axis("Row", whole=True)
    return Figure(title, across, up_axis, layers)
