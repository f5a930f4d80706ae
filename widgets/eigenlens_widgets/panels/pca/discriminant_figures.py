"""Fisher's discriminant, and PCA beside it."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.figure import Axis, Curve, Figure, Guide, Heat, Layer, histogram
from eigenlens_engine.core.names import feature_title
from eigenlens_engine.methods.pca.outputs import component_title
from eigenlens_engine.methods.pca.stages import pca_fit, pca_scores
from eigenlens_engine.methods.predict.fisher.line import boundary, line_through, threshold
from eigenlens_engine.methods.predict.fisher.outputs import discriminant_title
from eigenlens_engine.methods.predict.fisher.stages import lda_fit, lda_input, lda_scores, lda_validation
from eigenlens_engine.stages import Run
from eigenlens_widgets.panels.pca.by_feature import feature_figure
from eigenlens_widgets.plots.samples import sample_points

_MOST_UNEVEN_AXES = 3  # times as long as each other


def _plane(run: Run) -> list[int]:
    """The positions of the discriminants on the axes: only one, where there is only one."""
    count = len(lda_fit(run).coefficients)
    numbers = run.read(lambda recipe: (recipe.lda.x, recipe.lda.y))
    return list(dict.fromkeys(min(max(number, 1), count) - 1 for number in numbers))


def _projection(run: Run, title: str, scores: Floats, titles: list[str]) -> Figure:
    """A scatter of two columns, or the histograms of one."""
    given = lda_input(run)
    data, target = given.table.data, given.target
    if len(titles) == 2:
        return Figure(title, Axis(titles[0]), Axis(titles[1]), [sample_points(data, scores[:, 0], scores[:, 1])])
    edges = np.histogram_bin_edges(scores, int(np.clip(2 * np.sqrt(len(scores)), 10, 80)))
    # A class keeps its colour from the score plot, even where other classes have no rows left.
    colours = {label: code for code, label in enumerate(data.groups(data.column(target.name)).labels)}
    bars = [
        histogram(edges, np.histogram(scores[target.values == code], edges)[0], colours[label], label, opacity=0.6)
        for code, label in enumerate(target.labels)
    ]
    return Figure(title, Axis(titles[0]), Axis("Rows", whole=True), bars)


def lda_figure(run: Run) -> Figure:
    model, plane = lda_fit(run), _plane(run)
    titles = [discriminant_title(model, place) for place in plane]
    figure = _projection(run, "Fisher: most separation", lda_scores(run)[:, plane], titles)
    if len(model.counts) > 2:
        return figure
    return replace(figure, layers=[*figure.layers, Guide(threshold(model), "boundary", colour="ink")])


def pca_figure(run: Run) -> Figure:
    fit = pca_fit(run)
    which = tuple(range(min(len(_plane(run)), fit.n_components)))
    scores = pca_scores(run, which)[lda_input(run).rows]
    return _projection(run, "PCA: most variance", scores, [component_title(fit, place) for place in which])


def line_figure(run: Run) -> Figure | None:
    """Only for two features and two classes."""
    model, table = lda_fit(run), lda_input(run).table
    if model.coefficients.shape[1] != 2 or len(model.counts) != 2:
        return None
    values, fit = table.values, pca_fit(run)
    low, high = values.min(axis=0), values.max(axis=0)
    margin = (high - low) / 20
    layers: list[Layer] = [sample_points(table.data, values[:, 0], values[:, 1])]
    line = boundary(model, values)
    layers.append(Curve(line[:, 0], line[:, 1], "ink", "boundary"))
    # The directions of projection stand at right angles to a boundary only on axes of one scale.
    is_even = bool(margin.max() <= _MOST_UNEVEN_AXES * margin.min())
    if is_even:
        for colour, name, direction in ((2, "LD1", model.coefficients[0]), (3, "PC1", fit.components[0] / fit.divisor)):
            line = line_through(model.mean, direction, values)
            layers.append(Curve(line[:, 0], line[:, 1], colour, name, dashed=True, width=1.5))
    x, y = map(Axis, map(feature_title, table.features, table.units))
    x, y = (
        replace(x, limits=(low[0] - margin[0], high[0] + margin[0])),
        replace(y, limits=(low[1] - margin[1], high[1] + margin[1])),
    )
    return Figure("Fisher's line", x, y, layers, equal_aspect=is_even)


def coefficients_figure(run: Run) -> Figure:
    coefficients = lda_fit(run).standardised_coefficients
    series = {f"LD{place + 1}": coefficients[place] for place in _plane(run)}
    return feature_figure(run, "Coefficients", Axis("Standardised coefficient"), series, 10)


def confusion_figure(run: Run) -> Figure:
    validation, labels = lda_validation(run), lda_input(run).target.labels
    counts = validation.confusion

    def describe(cell: int) -> str:
        true, named = divmod(cell, len(labels))
        some = f"{counts[true, named]:,} of {counts[true].sum():,} {labels[true]}"
        return f"{some} named {labels[named]}\nClick to select them."

    heat = Heat(counts, palette="blues", limits=(0, counts.max()), cell_format="{:,.0f}", describe=describe)
    title = f"Held-out rows (balanced accuracy {validation.balanced_accuracy:.1%})"
    return Figure(title, Axis("Predicted class", names=labels), Axis("True class", names=labels), [heat])
