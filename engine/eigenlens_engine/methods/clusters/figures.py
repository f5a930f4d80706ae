"""The figures of the clusters."""

from dataclasses import replace
from typing import cast

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.figure import Axis, Bars, Colour, Curve, Figure, Guide, Heat, Labels, Layer, Points
from eigenlens_engine.core.figure_rows import sample_points
from eigenlens_engine.core.notices import counted
from eigenlens_engine.figures.marks import N_SHAPES
from eigenlens_engine.figures.scores import map_figure
from eigenlens_engine.maths.distances import TITLES
from eigenlens_engine.methods.clusters import stages
from eigenlens_engine.methods.clusters.sentences import METHODS
from eigenlens_engine.stages import Run, stage

_N_COLOURS = 10


def _shifted(groups: Groups, by: int) -> Groups:
    """The same groups in later colours of the palette."""
    return Groups(np.where(groups.codes < 0, -1, groups.codes.astype(int) + by), (*[""] * by, *groups.labels))


def coloured_clusters(run: Run) -> Groups:
    """While the palette lasts, no cluster has the colour of a class that it may have nothing to do with."""
    found, known = stages.clusters(run), stages.known_classes(run)
    taken = len(stages.space(run).data.groups(known[0]).labels) if known else 0
    return _shifted(found, taken if taken + len(found.labels) <= _N_COLOURS else 0)


def _strokes(corners: Floats) -> Floats:
    return np.column_stack([corners, np.full(len(corners), np.nan)]).ravel()


@stage
def _leaves(run: Run) -> tuple[Points, list[str]]:
    data, tree = stages.space(run).data, stages.dendrogram(run)
    below = np.full(data.n_samples, -0.035 * (tree.heights[-1] or 1))
    points = sample_points(data, tree.places, below, run.read(lambda recipe: recipe.clusters.classes))
    points = replace(points, size=6, colour=points.colour or "muted")
    return points, [data.row_name(row) for row in tree.order.tolist()]


def _numbers(run: Run) -> Labels:
    """Each cluster's, where its stem leaves the cut."""
    tree, found = stages.dendrogram(run), stages.clusters(run)
    (places, heights), k = tree.links(), len(found.labels)
    cut = tree.height_for(k)
    above = slice(len(places) - k + 1, None)
    stems = places[above, ::3][heights[above, ::3] <= cut]
    texts = [found.labels[code] for code in found.codes[tree.order[stems.astype(int)]]]
    return Labels(stems, np.full(len(stems), cut - 0.07 * tree.heights[-1]), texts)


def dendrogram_figure(run: Run) -> Figure | None:
    if not stages.is_tree(run):
        return None
    tree, k, groups = stages.dendrogram(run), len(stages.clusters(run).labels), coloured_clusters(run)
    (places, heights), (leaves, names) = tree.links(), _leaves(run)
    owners = groups.codes[tree.order][places[:, 0].astype(int)]
    owners[len(owners) - k + 1 :] = -1
    branches: list[Layer] = []
    for code in np.unique(owners).tolist():
        colour: Colour = "muted" if code < 0 or k == 1 else code
        x, y = _strokes(places[owners == code]), _strokes(heights[owners == code])
        branches.append(Curve(x, y, colour, width=1.3, of_class=("Cluster", groups.labels[code])))
    branches.append(_numbers(run))
    limits = tree.height_for(stages.most_clusters(run)), tree.height_for(1)
    cut = Guide(tree.height_for(k), counted(k, "cluster") if k > 1 else "no cut", False, "ink", drag_limits=limits)
    method, top = run.read(lambda recipe: recipe.clusters.method), tree.heights[-1] or 1
    return Figure(
        f"{METHODS[method]}, {TITLES[stages.space(run).distance]} distance",
        Axis(counted(len(names), "sample"), names, every_name=True),
        Axis("Height", limits=(-0.07 * top, 1.1 * top)),
        [*branches, leaves, cut],
    )


def cluster_map_figure(run: Run) -> Figure:
    figure = map_figure(run, stages.space(run).data, *stages.plane(run))
    found, points = stages.clusters(run), cast(Points, figure.layers[0])
    if len(found.labels) == 1:
        return figure
    describe_row = points.describe or str
    points = replace(
        points,
        colour=coloured_clusters(run),
        name="Cluster",
        describe=lambda row: f"{describe_row(row)}\nCluster {found.labels[found.codes[row]]}",
    )
    if (known := stages.known_classes(run)) and len(known[1].labels) <= N_SHAPES:
        points = replace(points, shape=known[1], shape_name=known[0].name)
    return replace(figure, title="Scores by cluster", layers=[points])


def silhouette_figure(run: Run) -> Figure | None:
    if (mean := stages.mean_silhouette(run)) is None:
        return None
    widths, groups, data = stages.silhouettes(run), coloured_clusters(run), stages.space(run).data
    order = np.lexsort((-widths, groups.codes))
    order = order[~np.isnan(widths[order])]

    def bars(code: int) -> Bars:
        places = np.flatnonzero(groups.codes[order] == code)
        rows = order[places]
        return Bars(
            widths[rows],
            places + 1,
            code,
            f"Cluster {groups.labels[code]}",
            width=1,
            of_class=("Cluster", groups.labels[code]),
            describe=lambda at: f"{data.row_name(rows[at])}: {widths[rows[at]]:.2f}",
        )

    layers: list[Layer] = [*map(bars, np.unique(groups.codes[order]).tolist()), Guide(mean, f"mean {mean:.2f}", False)]
    return Figure("How well each sample fits", Axis("Samples, by cluster", whole=True), Axis("Silhouette"), layers)


def evidence_figure(run: Run) -> Figure | None:
    if not (evidence := stages.suggestion(run).evidence):
        return None
    parts = np.arange(len(evidence.separation)) + 2
    curves = [
        Curve(parts, evidence.usual, "muted", "one cloud", dashed=True, markers=len(parts) == 1),
        Curve(parts, evidence.needed, "bad", "needed", dashed=True, markers=len(parts) == 1),
        Curve(parts, evidence.separation, 0, "this data", markers=True),
    ]
    return Figure("Are there clusters?", Axis("Parts of the first cut", whole=True), Axis("Separation"), curves)


def crossing_figure(run: Run) -> Figure | None:
    if not (found := stages.crossing(run)):
        return None
    return Figure(
        f"Clusters against “{found.column.name}”",
        Axis(found.column.name, found.classes.labels),
        Axis("Cluster", stages.clusters(run).labels),
        [Heat(found.counts, palette="blues", limits=(0, found.counts.max()), cell_format="{:.0f}")],
    )
