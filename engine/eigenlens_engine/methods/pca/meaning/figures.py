"""What the components mean, as figures."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.components import pca_fit
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.figure import Axis, Bars, Figure, Heat, Labels, Points
from eigenlens_engine.figures.by_feature import feature_figure
from eigenlens_engine.figures.marks import NEUTRALS
from eigenlens_engine.figures.meaning import MOST_HEAT_COLUMNS, correlation_circle, feature_heat, row_heat
from eigenlens_engine.methods.pca.figures import component_score_figure
from eigenlens_engine.methods.pca.meaning.bootstrap import intervals
from eigenlens_engine.methods.pca.meaning.quality import row_quality
from eigenlens_engine.methods.pca.meaning.reading import (
    named_features,
    read_component,
    read_plane,
    reading,
    supplementary_correlations,
)
from eigenlens_engine.methods.pca.meaning.supplementary import Supplement, annotations, supplements
from eigenlens_engine.methods.pca.relatives.figures import feature_map
from eigenlens_engine.methods.pca.relatives.stages import solution, solution_row_quality
from eigenlens_engine.methods.pca.stages import fitted_data, fitted_names, is_pca, kept_positions, shown_plane
from eigenlens_engine.stages import Run


def circle_figure(run: Run) -> Figure:
    if not is_pca(run):
        return feature_map(run, read_plane(run))
    return correlation_circle(run, reading(run), read_plane(run), supplementary_correlations(run), named_features(run))


def measure_figure(run: Run) -> Figure:
    measure = run.read(lambda recipe: recipe.pca_view.meaning.measure)
    if measure not in ("row-cos2", "row-contribution"):
        return feature_heat(run, measure, reading(run), named_features(run), read_component(run))
    quality = (
        row_quality(run, kept_positions(run)[:MOST_HEAT_COLUMNS])
        if is_pca(run)
        else solution_row_quality(solution(run))
    )
    values = (quality.cos2 if measure == "row-cos2" else quality.contribution)[:, :MOST_HEAT_COLUMNS]
    return row_heat(
        measure, values, fitted_data(run), Axis(reading(run).noun, names=fitted_names(run)[: values.shape[1]])
    )


def required_annotations(run: Run) -> tuple[Supplement, ...]:
    if found := annotations(run):
        return found
    raise DataError(
        "There is no target or annotation that varies. Give a column such as batch, sex or date that role on the "
        "Data tab, or choose a feature on the left."
    )


def association_figure(run: Run) -> Figure:
    found = required_annotations(run)
    explained = np.array([one.explained for one in found])
    components = fitted_names(run)[: explained.shape[1]]

    def describe(cell: int) -> str:
        row, place = divmod(cell, len(components))
        one = found[row]
        size = f"{one.explained[place]:.1%} of {components[place]} goes with {one.name}"
        return f"{size}\np = {one.p_value[place]:.2g}\nClick to see it in the score plot."

    heat = Heat(explained, "R²", "blues", (0, 1), cell_format="{:.2f}", describe=describe)
    rows = Axis(names=[one.name for one in found])
    return Figure(
        "Share of each component that goes with an annotation", Axis("Component", names=components), rows, [heat]
    )


def centres_figure(run: Run) -> Figure:
    figure = component_score_figure(run)
    found = [(one.name, one.categories) for one in supplements(run, shown_plane(run)) if one.categories]
    if not found or len(fitted_names(run)) == 1:
        return figure
    x, y = np.vstack([groups.centres for _, groups in found]).T
    labels = [f"{name} {label}" if len(label) < 3 else label for name, groups in found for label in groups.labels]
    tips = [
        f"{name}: {label}\n{count:,} rows\nv-tests {v_test[0]:.1f} and {v_test[1]:.1f}"
        + f"; cos² {cos2.sum():.2f}" * is_pca(run)
        for name, groups in found
        for label, count, cos2, v_test in zip(groups.labels, groups.counts, groups.cos2, groups.v_test, strict=True)
    ]
    centres = Points(x, y, "ink", size=12, name="centre of a category", describe=tips.__getitem__, hollow=True)
    return replace(figure, title="Scores and categories", layers=[*figure.layers, centres, Labels(x, y, labels)])


def resampled_component(run: Run) -> int:
    return min(run.read(lambda recipe: recipe.pca_view.meaning.component), len(intervals(run).agreement)) - 1


def loading_intervals_figure(run: Run) -> Figure:
    place = resampled_component(run)
    series, ends = {"": pca_fit(run).components[place]}, intervals(run).loadings[:, place]
    return feature_figure(
        run, f"Loadings of PC{place + 1}", Axis("Loading (eigenvector), with its 95% interval"), series, 25, ends
    )


def shares_figure(run: Run) -> Figure:
    (low, high), chosen = intervals(run).shares, resampled_component(run)
    shares, places = pca_fit(run).explained_variance_ratio[: len(low)], np.arange(len(low))

    def describe(place: int) -> str:
        return f"PC{place + 1}: {shares[place]:.1%} ({low[place]:.1%} to {high[place]:.1%})"

    bars = Bars(
        shares,
        places + 1,
        [NEUTRALS[0] if at == chosen else "line" for at in places],
        interval=(low, high),
        describe=describe,
    )
    return Figure(
        "Shares of variance", Axis("Component", whole=True), Axis("Share, with its 95% interval", percent=True), [bars]
    )
