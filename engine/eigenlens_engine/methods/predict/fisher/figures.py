"""Fisher's discriminant as figures, and PCA beside it."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.components import pca_fit
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.figure import Axis, Figure, Guide, histogram
from eigenlens_engine.core.figure_rows import sample_points
from eigenlens_engine.figures.by_feature import feature_figure
from eigenlens_engine.maths.pca import component_title
from eigenlens_engine.methods.predict.figures.quality import confusion_heat
from eigenlens_engine.methods.predict.fisher.line import threshold
from eigenlens_engine.methods.predict.fisher.outputs import discriminant_title
from eigenlens_engine.methods.predict.fisher.stages import lda_fit, lda_input, lda_scores, lda_validation
from eigenlens_engine.stages import Run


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
        points = sample_points(data, scores[:, 0], scores[:, 1])
        return Figure(title, Axis(titles[0]), Axis(titles[1]), [points], equal_aspect=True)
    edges = np.histogram_bin_edges(scores, int(np.clip(2 * np.sqrt(len(scores)), 10, 80)))
    # A class keeps its colour from the score plot, even where other classes have no rows left.
    colours = {label: code for code, label in enumerate(data.groups(data.column(target.name)).labels)}
    bars = [
        histogram(edges, np.histogram(scores[target.values == code], edges)[0], colours[label], label, opacity=0.6)
        for code, label in enumerate(target.labels)
        if label in colours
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
    which = list(range(min(len(_plane(run)), fit.n_components)))
    scores = fit.transform(lda_input(run).table.values, which, run.progress)
    return _projection(run, "PCA: most variance", scores, [component_title(fit, place) for place in which])


def coefficients_figure(run: Run) -> Figure:
    coefficients = lda_fit(run).standardised_coefficients
    series = {f"LD{place + 1}": coefficients[place] for place in _plane(run)}
    return feature_figure(run, "Coefficients", Axis("Standardised coefficient"), series, 10)


def confusion_figure(run: Run) -> Figure:
    validation, labels = lda_validation(run), lda_input(run).target.labels
    title = f"Held-out rows (balanced accuracy {validation.balanced_accuracy:.1%})"
    return confusion_heat(title, validation.confusion, labels)
