"""The scree plot, the score plot and the loadings."""

import numpy as np

from eigenlens_engine.core.figure import Axis, Bars, Curve, Figure, Guide, Points
from eigenlens_engine.methods.pca.outputs import component_title
from eigenlens_engine.methods.pca.stages import count_reaching, pca_fit, pca_kept, pca_scores, shown_plane
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run
from eigenlens_widgets.panels.pca.by_feature import feature_figure
from eigenlens_widgets.plots.samples import sample_points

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


def score_points(run: Run) -> Points:
    """With a single component, the row number takes the place of the second."""
    data, scores = chosen_features(run).data, pca_scores(run, shown_plane(run))
    up = scores[:, 1] if pca_fit(run).n_components > 1 else data.row_ids.astype(float) + 1
    return sample_points(data, scores[:, 0], up, run.read(lambda recipe: recipe.pca_view.colour))


def score_figure(run: Run) -> Figure:
    fit, (x, y) = pca_fit(run), shown_plane(run)
    up = Axis(component_title(fit, y)) if fit.n_components > 1 else Axis("Row", whole=True)
    return Figure("Scores", Axis(component_title(fit, x)), up, [score_points(run)])


def loadings_figure(run: Run) -> Figure:
    """The features that weigh most in the two components on the axes."""
    series = {f"PC{place + 1}": pca_fit(run).components[place] for place in shown_plane(run)}
    return feature_figure(run, "Loadings", Axis("Loading"), series)
