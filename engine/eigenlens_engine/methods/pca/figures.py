"""The scree plot, the score plot and the loadings."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from eigenlens_engine.associations.outputs import with_arrows
from eigenlens_engine.components import count_reaching, pca_fit
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.figure import Axis, Bars, Colour, Curve, Figure, Guide
from eigenlens_engine.figures.by_feature import feature_figure
from eigenlens_engine.figures.controls import control_points
from eigenlens_engine.figures.marks import NEUTRALS
from eigenlens_engine.figures.pixels import pixel_figure
from eigenlens_engine.figures.scores import map_figure, with_overlays
from eigenlens_engine.maths.pca import component_title
from eigenlens_engine.methods.pca.group_tests import ORDINATION
from eigenlens_engine.methods.pca.meaning.quality import scaled_loadings
from eigenlens_engine.methods.pca.meaning.reading import is_rotated, read_axes, read_plane, shown_axes, shown_scores
from eigenlens_engine.methods.pca.meaning.varimax import score_rotation
from eigenlens_engine.methods.pca.relatives.figures import factor_scree, weights_figure, with_columns
from eigenlens_engine.methods.pca.relatives.stages import solution
from eigenlens_engine.methods.pca.stages import (
    component_counts,
    fitted_data,
    fitted_names,
    is_pca,
    map_axes,
    pca_scores,
)
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.stages import Run

_TELLING_SHARE = 0.99
_FEWEST_BARS = 15
_MOST_NAMED_IN_BRIEF = 15


def scree_figure(run: Run) -> Figure:
    if run.read(lambda recipe: recipe.pca.method == "factor"):
        return factor_scree(run)
    (n_kept, most), names = component_counts(run), fitted_names(run)
    noun, whole = ("Component", "variance") if is_pca(run) else ("Dimension", "inertia")
    shares = pca_fit(run).explained_variance_ratio if is_pca(run) else solution(run).reading.shares
    # A long flat tail would squeeze the few bars that matter. The length holds still while the cut is dragged.
    n_telling = max(count_reaching(pca_fit(run), _TELLING_SHARE) if is_pca(run) else 0, _FEWEST_BARS)
    shares = shares[: n_telling if n_kept <= n_telling else None]
    numbers, cumulative = np.arange(1, len(shares) + 1), np.cumsum(shares)

    def describe(index: int) -> str:
        return f"{names[index]}: {shares[index]:.1%}\nCumulative: {cumulative[index]:.1%}"

    label = noun if len(shares) == most else f"{noun} (the first {len(shares)} of {most:,})"
    colours: list[Colour] = [NEUTRALS[0] if number <= n_kept else "line" for number in numbers]
    return Figure(
        "Scree plot",
        Axis(label, limits=(0.3, len(shares) * 1.02 + 0.7), whole=True),
        Axis(f"Share of {whole}", limits=(0, min(1.05, 1.25 * cumulative[-1])), percent=True),
        [
            Bars(shares, numbers, colours, "each", describe=describe),
            Curve(numbers, cumulative, NEUTRALS[1], "cumulative", markers=True, describe=describe),
            Guide(n_kept + 0.5, f"keep {n_kept}", colour="ink", drag_limits=(1, len(shares) + 0.5)),
        ],
    )


def loadings_figure(run: Run) -> Figure:
    """The features that weigh most in the two components on the axes."""
    if not is_pca(run):
        return weights_figure(run, read_plane(run))
    found = shown_axes(run)
    series = {found.names[place]: found.loadings[:, place] for place in read_plane(run)}
    axis = Axis("Rotated loading" if is_rotated(run) else "Loading (eigenvector)")
    return pixel_figure(run, "Loadings", found.features, series) or feature_figure(run, "Loadings", axis, series)


def component_score_figure(run: Run) -> Figure:
    """On the axes as they were fitted, for whatever is measured along those."""
    axes = map_axes(run)
    if not is_pca(run):
        return _rows_figure(run)
    fit = pca_fit(run)
    figure = map_figure(run, fitted_data(run), pca_scores(run, axes), [component_title(fit, place) for place in axes])
    return _with_controls(run, figure, lambda values: fit.transform(values, list(axes)))


def score_figure(run: Run) -> Figure:
    figure = _turned_figure(run)
    return figure if is_pca(run) else with_columns(run, figure, read_axes(run), _MOST_NAMED_IN_BRIEF)


def full_score_figure(run: Run) -> Figure:
    found, axes = shown_axes(run), read_axes(run)
    if is_pca(run):
        tips = found.loadings if is_rotated(run) else scaled_loadings(pca_fit(run))
        figure = with_overlays(run, _turned_figure(run), fitted_data(run), tips[:, axes], found.features)
        return with_arrows(run, ORDINATION, figure)
    # Where there are numbers, they get the arrows, since the categories are drawn as points.
    is_point = solution(run).is_point
    places = np.flatnonzero(~is_point | is_point.all())
    tips, names = solution(run).points[places][:, axes], [found.features[place] for place in places.tolist()]
    return with_columns(run, with_overlays(run, _rows_figure(run), fitted_data(run), tips, names), axes)


def _rows_figure(run: Run) -> Figure:
    axes = read_axes(run)
    return map_figure(run, fitted_data(run), shown_scores(run, axes), [shown_axes(run).title(at) for at in axes])


def _turned_figure(run: Run) -> Figure:
    if not is_rotated(run):
        return component_score_figure(run)
    fit, turn = pca_fit(run), score_rotation(run)[:, read_axes(run)]
    return _with_controls(run, _rows_figure(run), lambda values: fit.transform(values, list(range(len(turn)))) @ turn)


def _with_controls(run: Run, figure: Figure, place: Callable[[Floats], Floats]) -> Figure:
    given = chosen_features(run)
    if not (given.data.qc or given.data.blanks):
        return figure
    controls = control_points(run, given.data, prepared(run).preparer.only(given.features), place)
    return replace(figure, layers=[*figure.layers, *controls])
