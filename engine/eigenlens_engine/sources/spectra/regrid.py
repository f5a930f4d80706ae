"""A wide table of spectra whose grid is not that of the first table."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.core.axis import SpectralAxis, axis_of
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.maths.resampling import is_smooth
from eigenlens_engine.settings.reading import ResolvedReading
from eigenlens_engine.sources.spectra import grid

_FEWEST_POINTS = 16


def regridded(cells: Cells, reading: Reading, first: ResolvedReading) -> Cells | None:
    """With the first table's points in place of its own. None unless both are spectra, on different grids."""
    fitted, own = grid.fitted_axis(first, reading.wanted), axis_of(tuple(cells.names), tuple(cells.units))
    if fitted is None or own is None or len(own.places) < _FEWEST_POINTS or not cells.n_rows:
        return None
    axis, names = fitted
    if {cells.names[at] for at in own.places} <= set(first.names):
        return None  # columns are missing, which interpolation must not hide
    table = np.concatenate(cells.parts)
    values = table[:, own.places]
    if not (own.unit or axis.unit) and (_counts_up(own) or not is_smooth(np.nan_to_num(values[0]))):
        return None
    grid.check_unit(own.unit, axis, reading.name)
    values = grid.onto_fitted(axis, reading, values, own, reading.name)
    grid.note_resampled("The table", axis, reading)

    others = np.delete(np.arange(len(cells.names)), own.places).tolist()
    moved = {old: new for new, old in enumerate(others)}
    places = np.array([moved.get(at, -1) for at in range(len(cells.names))], dtype=np.int32)
    words = [part.where(places[part.columns] >= 0) for part in cells.words]
    units = [first.special[name].unit if name in first.special else "" for name in names]
    return replace(
        cells,
        names=[cells.names[at] for at in others] + names,
        units=[cells.units[at] for at in others] + units,
        parts=[np.column_stack([table[:, others], values])],
        words=[replace(part, columns=places[part.columns]) for part in words],
        declared={moved[at]: kind for at, kind in cells.declared.items() if at in moved},
        roles={moved[at]: role for at, role in cells.roles.items() if at in moved},
        orders={moved[at]: order for at, order in cells.orders.items() if at in moved},
    )


def _counts_up(axis: SpectralAxis) -> bool:
    """As years do, or gene1, gene2: the next one is another thing, not a neighbour."""
    return bool(np.all(axis.positions % 1 == 0) and np.median(np.abs(np.diff(axis.positions))) == 1)
