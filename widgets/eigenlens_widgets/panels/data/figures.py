"""The plots of the Prepare and Derived columns pages."""

from collections.abc import Sequence

from eigenlens_engine.arrays import Floats
from eigenlens_engine.dataset import Column, Dataset, Groups
from eigenlens_engine.errors import DataError
from eigenlens_engine.extract.derived.preview import derivation
from eigenlens_engine.prepare.overview import before_and_after, histogram_by_group, missing_map
from eigenlens_engine.prepare.stages import table
from eigenlens_engine.stages import Run
from eigenlens_widgets.plots.figure import Axis, Figure, Heat, histogram
from eigenlens_widgets.plots.samples import sample_points

_MOST_OVERLAID = 8


def _titled(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit and f"{unit})" not in name and f"{unit}]" not in name else name


def missing_figure(run: Run) -> Figure:
    found = missing_map(run)
    if not found.features:
        raise DataError("No column is a feature. Give some that role on the Table page.")
    rows, features, names = found.row_edges, found.feature_edges, found.features

    def describe(index: int) -> str:
        down, across = divmod(index, len(found.shares))
        which_rows = " to ".join(dict.fromkeys((f"{rows[across] + 1:,}", f"{rows[across + 1]:,}")))
        which_features = " to ".join(dict.fromkeys((names[features[down]], names[features[down + 1] - 1])))
        return f"{which_features}\nRow {which_rows}\n{found.shares[across, down]:.1%} missing"

    # Features run down, where their names have room.
    title = "Missing values (dark)" if found.n_missing else "Missing values: none"
    is_banded = found.shares.size < rows[-1] * len(names)
    heat = Heat(
        100 * found.shares.T,
        "% missing" if is_banded and found.n_missing else "",
        "blues",
        (0, 100 * found.shares.max() or 100),
        (0.5, rows[-1] + 0.5, -0.5, len(names) - 0.5),
        describe=describe,
    )
    return Figure(title, Axis("Row", whole=True), Axis(names=names), [heat])


def before_figure(name: str, run: Run) -> Figure:
    shown = before_and_after(run, name)
    title = "As read (a sample of the rows)" if shown.is_sampled else "As read"
    return _histogram_figure(title, _titled(shown.title, shown.unit_before), shown.before, None)


def after_figure(name: str, run: Run) -> Figure:
    shown = before_and_after(run, name)
    title = "As prepared (a sample of the rows)" if shown.is_sampled else "As prepared"
    groups = Groups(shown.was_filled, ("measured", "filled")) if shown.was_filled.any() else None
    return _histogram_figure(title, _titled(shown.title, shown.unit_after), shown.after, groups)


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
    labels = [_titled(column.name, column.unit) for column in columns]
    if len(columns) > 1:
        points = sample_points(data, data.values(columns[0]), data.values(columns[1]))
        return Figure(title, Axis(labels[0]), Axis(labels[1]), [points])
    groups = data.groups(target) if target else None
    is_readable = groups is not None and 0 < len(groups.labels) <= _MOST_OVERLAID
    return _histogram_figure(title, labels[0], data.values(columns[0]), groups if is_readable else None)
