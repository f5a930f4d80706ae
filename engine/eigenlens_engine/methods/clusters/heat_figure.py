"""The clustered heat map: features down, samples across."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Column, Groups
from eigenlens_engine.core.figure import Axis, Figure, Heat, Shades, Strip
from eigenlens_engine.core.figure_rows import colour_column, colouring, row_describer
from eigenlens_engine.core.names import feature_title
from eigenlens_engine.core.notices import counted
from eigenlens_engine.methods.clusters import heat, stages
from eigenlens_engine.methods.clusters.figures import coloured_clusters
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.stages import Run, stage

_WIDEST_Z = 3
_MOST_NAMED = 80  # features, on a page


def heat_map_figure(run: Run) -> Figure:
    across, down = heat.sample_ordering(run), heat.feature_ordering(run)
    samples, features = _names(run)
    strips = [Strip(name, _in_order(colour, across.order)) for name, colour in _strips(run)]
    x = Axis(counted(len(samples), "sample"), samples, every_name=True, tree=across.tree, strips=strips)
    y = Axis(counted(len(features), "feature"), features, every_name=True, tree=down.tree)
    n_named = len(features) if len(features) <= _MOST_NAMED else _MOST_NAMED / 2
    return Figure(heat_title(run), x, y, [_layer(run)], height_share=0.5 + 0.011 * n_named + 0.03 * len(strips))


def heat_title(run: Run) -> str:
    which, count = run.read(lambda recipe: recipe.clusters.heat_map.features), len(heat.shown(run).features)
    if count == len(prepared(run).features):
        return f"All {counted(count, 'feature')}"
    if which == "variable":
        return f"The {count:,} most variable features" if count > 1 else "The most variable feature"
    if which == "clusters":
        return f"{counted(count, 'feature')} picked to mark the clusters"
    known = stages.known_classes(run) if which == "classes" else None
    return f"{counted(count, 'feature')} picked by " + (f"“{known[0].name}”" if known else "the target")


def column_row_ids(run: Run) -> Ints:
    return heat.shown(run).data.row_ids[heat.sample_ordering(run).order]


@stage
def _names(run: Run) -> tuple[list[str], list[str]]:
    block = heat.shown(run)
    samples = [block.data.row_name(row) for row in heat.sample_ordering(run).order.tolist()]
    return samples, [block.features[place] for place in heat.feature_ordering(run).order.tolist()]


@stage
def _layer(run: Run) -> Heat:
    block, rows, places = heat.shown(run), heat.sample_ordering(run).order, heat.feature_ordering(run).order
    values = np.ascontiguousarray(heat.cells(run)[np.ix_(rows, places)].T)
    scale = run.read(lambda recipe: recipe.clusters.heat_map.scale)
    unit = block.units[0] if len(set(block.units)) == 1 else ""
    name = {"standard": "z-score", "centre": feature_title("Value − mean", unit), "none": feature_title("Value", unit)}
    describe_row = row_describer(block.data, *_columns(run))

    def describe(index: int) -> str:
        down, across = divmod(index, len(rows))
        row, place = rows[across], places[down]
        value = f"{block.features[place]}: {block.values[row, place]:.5g} {block.units[place]}".rstrip()
        scaled = "" if scale == "none" else f"\n{name[scale]}: {values[down, across]:.3g}"
        return f"{value}{scaled}\n{describe_row(row)}"

    # A few extreme cells would leave all others one colour.
    low, high = (float(f"{end:.2g}") for end in np.quantile(values.flat[:: values.size // 200_000 + 1], [0.01, 0.99]))
    if scale == "none":
        return Heat(values, name[scale], "blues", (low, high) if low < high else None, describe=describe)
    reach = min(np.ceil(2 * max(-low, high)) / 2, _WIDEST_Z) if scale == "standard" else max(-low, high)
    return Heat(values, name[scale], "diverging", (-reach, reach) if reach else None, describe=describe)


def _columns(run: Run) -> list[Column]:
    data = heat.shown(run).data
    names = run.read(lambda recipe: (recipe.clusters.classes, *recipe.clusters.heat_map.bars))
    return list({column.name: column for name in names if (column := colour_column(data, name))}.values())


def _strips(run: Run) -> list[tuple[str, Groups | Shades]]:
    """Classes and clusters have the colours that they have in every other plot."""
    data, columns = heat.shown(run).data, _columns(run)
    strips = []
    for column in columns:
        colour = colouring(data, column)
        assert isinstance(colour, Groups | Shades)
        strips.append((feature_title(column.name, column.unit), colour))
    if _shows_clusters(run) and len(stages.clusters(run).labels) > 1:
        strips.insert(int(bool(stages.known_classes(run))), ("Cluster", coloured_clusters(run)))
    return strips


def _shows_clusters(run: Run) -> bool:
    settings = run.read(lambda recipe: recipe.clusters.heat_map)
    is_cut = run.read(lambda recipe: recipe.clusters.k is not None)
    return is_cut or "clusters" in (settings.features, settings.sample_order)


def _in_order(colour: Groups | Shades, order: Ints) -> Groups | Shades:
    if isinstance(colour, Groups):
        return Groups(colour.codes[order], colour.labels)
    return replace(colour, values=colour.values[order])
