"""The scree plot, the score plot and the loadings."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.components import count_reaching, pca_fit, pca_kept
from eigenlens_engine.core.figure import Axis, Bars, Curve, Figure, Guide
from eigenlens_engine.figures.by_feature import feature_figure
from eigenlens_engine.figures.controls import control_points
from eigenlens_engine.figures.scores import map_figure, with_overlays
from eigenlens_engine.maths.pca import component_title
from eigenlens_engine.methods.pca.meaning.quality import scaled_loadings
from eigenlens_engine.methods.pca.stages import map_axes, pca_scores, shown_plane
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.stages import Run

_TELLING_SHARE = 0.99
_FEWEST_BARS = 15


def scree_figure(run: Run) -> Figure:
    fit, n_kept = pca_fit(run), pca_kept(run).n_components
    # A long flat tail would squeeze the few bars that matter. The length holds still while the cut is dragged.
    n_telling = max(count_reaching(fit, _TELLING_SHARE), _FEWEST_BARS)
    shares = fit.explained_variance_ratio[: n_telling if n_kept <= n_telling else None]
    numbers, cumulative = np.arange(1, len(shares) + 1), np.cumsum(shares)

    def describe(index: int) -> str:
        return f"PC{index + 1}: {shares[index]:.1%}\nCumulative: {cumulative[index]:.1%}"

    label = (
        "Component"
        if len(shares) == fit.most_components
        else f"Component (the first {len(shares)} of {fit.most_components:,})"
    )
    return Figure(
        "Scree plot",
        Axis(label, limits=(0.3, len(shares) * 1.02 + 0.7), whole=True),
        Axis("Share of variance", limits=(0, min(1.05, 1.25 * cumulative[-1])), percent=True),
        [
            Bars(shares, numbers, [0 if number <= n_kept else "line" for number in numbers], "each", describe=describe),
            Curve(numbers, cumulative, 1, "cumulative", markers=True, describe=describe),
            Guide(n_kept + 0.5, f"keep {n_kept}", colour="ink", drag_limits=(1, len(shares) + 0.5)),
        ],
    )


def loadings_figure(run: Run) -> Figure:
    """The features that weigh most in the two components on the axes."""
    series = {f"PC{place + 1}": pca_fit(run).components[place] for place in shown_plane(run)}
    return feature_figure(run, "Loadings", Axis("Loading (eigenvector)"), series)


def score_figure(run: Run) -> Figure:
    titles = [component_title(pca_fit(run), place) for place in map_axes(run)]
    given, axes = chosen_features(run), map_axes(run)
    figure = map_figure(run, given.data, pca_scores(run, axes), titles)
    if not (given.data.qc or given.data.blanks):
        return figure
    preparer, fit = prepared(run).preparer.only(given.features), pca_fit(run)
    controls = control_points(run, given.data, preparer, lambda values: fit.transform(values, list(axes)))
    return replace(figure, layers=[*figure.layers, *controls])


def full_score_figure(run: Run) -> Figure:
    given, tips = chosen_features(run), scaled_loadings(pca_fit(run))[:, map_axes(run)]
    return with_overlays(run, score_figure(run), given.data, tips, given.features)
