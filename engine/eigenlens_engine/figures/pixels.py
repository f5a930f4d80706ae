"""One value for each feature as a picture, where the features are pixels."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.figure import Axis, Figure, Heat, Labels
from eigenlens_engine.prepare.stages import table
from eigenlens_engine.stages import Run, stage

_PIXEL = re.compile(r"(?:pixel|px)[_ .]?(\d{1,9})(?:[_ .x](\d{1,9}))?", re.IGNORECASE)
_LEAST_SIDE = 4
_MOST_PICTURES = 6


@stage
def _places(run: Run) -> dict[str, Ints]:
    """Each feature's row and column, if all are named as pixel_3_5 or, in a square, as pixel29."""
    names = [column.name for column in table(run).features]
    numbers = []
    for name in names:
        if not (found := _PIXEL.fullmatch(name)):
            return {}
        numbers.append([int(part) for part in found.groups() if part])
    if len(names) < _LEAST_SIDE**2 or len(set(map(len, numbers))) > 1:
        return {}
    places = np.column_stack([np.unique(each, return_inverse=True)[1] for each in np.transpose(numbers)])
    if places.shape[1] == 1 and (side := math.isqrt(len(names))) ** 2 == len(names):
        places = np.hstack(np.divmod(places, side))
    is_grid = places.shape[1] == 2 and np.prod(places.max(axis=0) + 1) <= 2 * len(names)
    return dict(zip(names, places, strict=True)) if is_grid else {}


def pixel_figure(run: Run, title: str, features: Sequence[str], series: Mapping[str, Floats]) -> Figure | None:
    """A picture for each series. A pixel that was left out stays blank."""
    places = _places(run) if run.read(lambda recipe: recipe.pca_view.meaning.style == "auto") else {}
    if not places or any(name not in places for name in features):
        return None
    rows, columns = np.transpose([places[name] for name in features])
    height, width = np.max(list(places.values()), axis=0) + 1
    names, gap = list(series)[:_MOST_PICTURES], max(height // 5, 2)
    n_across = min(len(names), 2)
    down, across = np.divmod(np.arange(len(names)), n_across)
    tops, lefts = down * (height + gap) + gap, across * (width + gap // 2)
    cells = np.full((tops.max() + height, lefts.max() + width), np.nan)
    for name, top, left in zip(names, tops, lefts, strict=True):
        cells[top + rows, left + columns] = series[name]
    low, high = float(np.nanmin(cells)), float(np.nanmax(np.abs(cells))) or 1.0
    heat = Heat(cells, "Scale", "diverging", (-high, high)) if low < 0 else Heat(cells, "Scale", "blues", (0, high))
    captions = Labels(lefts - 0.5, tops - 0.5 - gap / 3, names)
    return Figure(title, Axis(), Axis(reverse=True), [heat, captions], equal_aspect=True, framed=False)
