"""The plots of the Prepare and Derived columns pages."""

from collections.abc import Sequence

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Column, Dataset, Groups
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.figure import Axis, Colour, Curve, Figure, histogram
from eigenlens_engine.core.figure_rows import sample_points
from eigenlens_engine.core.names import feature_title
from eigenlens_engine.prepare.derived_preview import derivation
from eigenlens_engine.prepare.overview import Spectra, before_and_after, histogram_by_group, spectra
from eigenlens_engine.prepare.stages import table
from eigenlens_engine.stages import Run

_MOST_OVERLAID = 8


def before_figure(name: str, run: Run) -> Figure:
    if not name and (found := spectra(run)):
        return _spectra_figure("As read", found, found.before)
    shown = before_and_after(run, name)
    title = "As read (a sample of the rows)" if shown.is_sampled else "As read"
    return _histogram_figure(title, feature_title(shown.title, shown.unit_before), shown.before, None)


def after_figure(name: str, run: Run) -> Figure:
    if not name and (found := spectra(run)):
        return _spectra_figure("As prepared", found, found.after)
    shown = before_and_after(run, name)
    title = "As prepared (a sample of the rows)" if shown.is_sampled else "As prepared"
    groups = Groups(shown.was_filled, ("measured", "filled")) if shown.was_filled.any() else None
    return _histogram_figure(title, feature_title(shown.title, shown.unit_after), shown.after, groups)


def _spectra_figure(title: str, found: Spectra, values: Floats) -> Figure:
    """A line for each row, coloured by class if there are few."""
    data, axis = found.data, found.axis
    positions, values = np.append(axis.broken(axis.positions), np.nan), axis.broken(values[:, axis.places])
    groups = data.groups(data.target) if data.target and data.target.is_categorical else None
    if groups is None or len(groups.labels) > _MOST_OVERLAID:
        groups = Groups(np.zeros(data.n_samples, np.intp), ("",))

    def strokes(code: int) -> Curve:
        rows = np.flatnonzero(groups.codes == code)
        heights = np.pad(values[rows], ((0, 0), (0, 1)), constant_values=np.nan).ravel()
        colour: Colour = code if code >= 0 else "muted"
        name = groups.labels[code] if code >= 0 else "missing"

        def describe(index: int) -> str:
            row, point = divmod(index, len(positions))
            return f"{data.row_name(rows[row])}\n{positions[point]:g}: {heights[index]:.4g}"

        return Curve(np.tile(positions, len(rows)), heights, colour, name, width=1, describe=describe)

    title = f"{title} (a sample of {data.n_samples} rows)" if found.is_sampled else title
    return Figure(title, axis.drawn, Axis("Value"), [*map(strokes, np.unique(groups.codes).tolist())])


def _histogram_figure(title: str, label: str, values: Floats, groups: Groups | None) -> Figure:
    edges, counts = histogram_by_group(values, groups)
    names = groups.labels if groups else [""]
    opacity = 0.65 if groups else 1
    bars = [histogram(edges, row, code, names[code], opacity) for code, row in enumerate(counts) if row.any()]
    return Figure(title, Axis(label), Axis("Count", whole=True), bars)


def inputs_figure(made: str, fallback: tuple[str, ...], run: Run) -> Figure:
    """The rows among the columns that `made` reads, or among the `fallback` ones while nothing is derived."""
    data = table(run)
    if made and (shown := derivation(run, made)):
        return _rows_figure("Before", data, shown.before)
    return _rows_figure("Before", data, [data.by_name[name] for name in fallback if name in data.by_name])


def derived_figure(made: str, run: Run) -> Figure:
    if not (shown := derivation(run, made)):
        raise DataError(f"“{made}” is no longer among the derived columns.")
    return _rows_figure("After", shown.data, shown.after)


def _rows_figure(title: str, data: Dataset, columns: Sequence[Column]) -> Figure:
    """A scatter plot of two columns; for one, a histogram by class, or a scatter plot against a numeric target."""
    if not columns:
        raise DataError("There is no numeric column to show.")
    target = data.target
    if len(columns) == 1 and target and not target.is_categorical:
        columns = [*columns, target]
    labels = [feature_title(column.name, column.unit) for column in columns]
    if len(columns) > 1:
        points = sample_points(data, data.values(columns[0]), data.values(columns[1]))
        return Figure(title, Axis(labels[0]), Axis(labels[1]), [points])
    groups = data.groups(target) if target else None
    is_readable = groups is not None and 0 < len(groups.labels) <= _MOST_OVERLAID
    return _histogram_figure(title, labels[0], data.values(columns[0]), groups if is_readable else None)
