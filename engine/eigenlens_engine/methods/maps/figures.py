"""The map, its Shepard plot and its eigenvalues."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.associations.outputs import with_arrows
from eigenlens_engine.core.figure import Axis, Bars, Curve, Figure, Points
from eigenlens_engine.figures.scores import map_figure, with_overlays
from eigenlens_engine.maths.distances import TITLES
from eigenlens_engine.maths.sampling import sampled_rows
from eigenlens_engine.methods.maps import stages
from eigenlens_engine.methods.maps.measuring import metric
from eigenlens_engine.methods.maps.scaling import Ranking
from eigenlens_engine.settings.maps import MAP_METHODS
from eigenlens_engine.stages import Run

_MOST_PAIRS = 3000
_MOST_BARS = 40


def ordination_figure(run: Run) -> Figure:
    found, (data, places), method = stages.mapped(run), stages.plane(run), stages.method_of(run)
    figure = map_figure(run, data, places, [found.titles[axis] for axis in stages.shown_axes(run)])
    title = f"{MAP_METHODS[method]}, {TITLES[metric(run).distance]}"
    if found.nmds:
        title += f", stress {found.nmds.stress:.3f}"
    elif method == "tsne":
        title += f", {stages.faithfulness(run).kept:.0%} of neighbours kept"
    figure = with_overlays(run, replace(figure, title=title), data, places[:0], ())
    return with_arrows(run, stages.ORDINATION, replace(figure, equal_aspect=places.shape[1] > 1))


def shepard_figure(run: Run) -> Figure:
    """Of all axes that are kept, as the stress is."""
    from scipy.spatial.distance import pdist

    found = stages.mapped(run)
    some = sampled_rows(len(found.pairs), _MOST_PAIRS)
    true, drawn = found.pairs[some], pdist(found.scores)[some]
    firsts, seconds = (rows[some] for rows in np.triu_indices(len(found.scores), 1))

    def describe(pair: int) -> str:
        names = f"{found.data.row_name(firsts[pair])} and {found.data.row_name(seconds[pair])}"
        return f"{names}\nDistance: {true[pair]:.3g}\nOn the map: {drawn[pair]:.3g}"

    if stages.method_of(run) == "pcoa":
        line = Curve([0, true.max()], [0, true.max()], "ink", "a perfect map", dashed=True, width=1.5)
    else:
        order = (ranking := Ranking(true)).order(drawn)
        line = Curve(true[order], ranking.fitted(drawn)[order], "ink", "best rising fit", width=1.5)
    count = len(found.titles)
    return Figure(
        "Shepard plot" if len(some) == len(found.pairs) else f"Shepard plot of {len(some):,} random pairs",
        Axis(f"{TITLES[metric(run).distance]} distance".replace("corr", "Corr")),
        Axis("Distance on the map" if count <= 2 else f"Distance on {count} axes"),
        [Points(true, drawn, "muted", size=5 if len(some) < 500 else 3, describe=describe), line],
    )


def eigenvalues_figure(run: Run) -> Figure | None:
    if stages.method_of(run) != "pcoa":
        return None
    shares, n_kept = stages.spectrum(run).shares, len(stages.mapped(run).titles)
    axes = np.flatnonzero(shares)
    # Of many, those furthest from 0, so that the worst negative ones show.
    shown = np.sort(axes[np.argsort(-abs(shares[axes]), kind="stable")[:_MOST_BARS]])
    bars = Bars(
        shares[shown],
        np.arange(len(shown)) + 1,
        ["ink" if axis < n_kept else "line" if shares[axis] > 0 else "bad" for axis in shown],
        describe=lambda place: f"Axis {shown[place] + 1}: {shares[shown[place]]:.1%}",
    )
    label = "Axis" if len(shown) == len(axes) else f"Axis (the {len(shown)} largest in size, of {len(axes):,})"
    return Figure("Eigenvalues", Axis(label, whole=True), Axis("Share of the positive ones", percent=True), [bars])
