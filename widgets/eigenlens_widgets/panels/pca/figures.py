"""The scree plot, the score plot and the loadings."""

import numpy as np

from eigenlens_engine.projection.outputs import component_title
from eigenlens_engine.projection.stages import pca_fit, pca_input, pca_kept, pca_scores
from eigenlens_engine.stages import Run
from eigenlens_widgets.plots.figure import Axis, Bars, Curve, Figure, Guide
from eigenlens_widgets.plots.samples import sample_points

_MOST_LOADINGS = 14


def shown_components(run: Run) -> tuple[int, int]:
    """The positions of the components on the two axes."""
    last = pca_fit(run).n_components
    x, y = run.read(lambda recipe: (recipe.pca_view.x, recipe.pca_view.y))
    return min(x, last) - 1, min(y, last) - 1


def scree_figure(run: Run) -> Figure:
    fit, n_kept = pca_fit(run), pca_kept(run).n_components
    shares = fit.explained_variance_ratio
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
        Axis("Share of variance", limits=(0, 1.05), percent=True),
        [
            Bars(shares, numbers, [0 if number <= n_kept else "line" for number in numbers], "each", describe=describe),
            Curve(numbers, cumulative, 1, "cumulative", markers=True, describe=describe),
            Guide(n_kept + 0.5, f"keep {n_kept}", colour="ink", drag_limits=(1, len(shares) + 0.5)),
        ],
    )


def score_figure(run: Run) -> Figure:
    fit, data = pca_fit(run), pca_input(run).data
    x, y = shown_components(run)
    scores = pca_scores(run, (x, y))
    colour = run.read(lambda recipe: recipe.pca_view.colour)
    if fit.n_components == 1:
        points = sample_points(data, scores[:, 0], data.row_ids + 1.0, colour)
        return Figure("Scores", Axis(component_title(fit, 0)), Axis("Row", whole=True), [points])
    points = sample_points(data, scores[:, 0], scores[:, 1], colour)
    return Figure("Scores", Axis(component_title(fit, x)), Axis(component_title(fit, y)), [points])


def loadings_figure(run: Run) -> Figure:
    """The features that weigh most in the two components on the axes."""
    fit, features = pca_fit(run), pca_input(run).features
    shown = list(dict.fromkeys(shown_components(run)))
    sizes = np.abs(fit.components[shown])
    # By rank within each component, so that one with a few large loadings does not crowd out the other.
    ranks = np.argsort(np.argsort(-sizes, axis=1), axis=1).min(axis=0)
    top = np.argsort(ranks, kind="stable")[:_MOST_LOADINGS]
    top = top[np.argsort(-fit.components[shown[0], top], kind="stable")]
    width = 0.8 / len(shown)
    bars = [
        Bars(
            fit.components[component, top],
            np.arange(len(top)) + (place - (len(shown) - 1) / 2) * width,
            place,
            f"PC{component + 1}",
            horizontal=True,
            width=width,
        )
        for place, component in enumerate(shown)
    ]
    title = "Loadings" if len(top) == len(features) else f"Loadings: the largest {len(top)} of {len(features):,}"
    names = [features[position] for position in top]
    return Figure(title, Axis("Loading"), Axis(names=names), [*bars, Guide(0, dashed=False)])
