"""A dataset's rows as points: coloured by a column, named on hover, and sharing the row selection."""

from collections.abc import Callable

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Column, Dataset, Groups
from eigenlens_engine.core.figure import Colour, Points, Shades, Values
from eigenlens_engine.core.names import feature_title

RASTER_FROM = 4000  # points; markers cost about 5 ms a thousand
N_SHAPES = 10
_MOST_DATE_GROUPS = 12


def colour_column(data: Dataset, name: str | None) -> Column | None:
    """The column that a "Colour by" setting stands for: None follows the target, and "" is no column."""
    return data.target if name is None else data.by_name.get(name)


def colouring(data: Dataset, column: Column | None) -> Colour | Groups | Shades:
    if column is None:
        return 0
    if column.kind == "date" and len(column.labels) > _MOST_DATE_GROUPS:
        return Shades(data.values(column), lambda code: column.labels[int(code)])
    return data.groups(column) if column.is_categorical else Shades(data.values(column))


def row_describer(data: Dataset, *columns: Column | None) -> Callable[[int], str]:
    shown = {column.name: column for column in (data.target, *columns) if column and column is not data.identifier}

    def describe(row: int) -> str:
        cells = (f"{column.name}: {data.text(row, column) or 'missing'}" for column in shown.values())
        return "\n".join([data.row_name(row), *cells])

    return describe


def sample_points(data: Dataset, x: Values, y: Values, colour: str | None = None) -> Points:
    """`x` and `y` have one value for each row of `data`."""
    column = colour_column(data, colour)
    return Points(
        x,
        y,
        colouring(data, column),
        size=8 if len(x) < 300 else 6 if len(x) < 1500 else 5,
        name=feature_title(column.name, column.unit) if column else "",
        row_ids=data.row_ids,
        describe=row_describer(data, column),
    )


def finite_span(values: Floats) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    return (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
