"""The figures that set PCA beside Fisher's discriminant."""

from dataclasses import replace

from eigenlens_engine.core.figure import Axis, Curve, Figure, Layer
from eigenlens_engine.core.figure_rows import sample_points
from eigenlens_engine.core.names import feature_title
from eigenlens_engine.methods.pca.outputs import component_title
from eigenlens_engine.methods.pca.stages import pca_fit, pca_scores
from eigenlens_engine.methods.predict.fisher.figures import drawn_plane, projection
from eigenlens_engine.methods.predict.fisher.line import boundary, line_through
from eigenlens_engine.methods.predict.fisher.stages import lda_fit, lda_input
from eigenlens_engine.stages import Run

_MOST_UNEVEN_AXES = 3  # times as long as each other


def pca_figure(run: Run) -> Figure:
    fit = pca_fit(run)
    which = tuple(range(min(len(drawn_plane(run)), fit.n_components)))
    scores = pca_scores(run, which)[lda_input(run).rows]
    return projection(run, "PCA: most variance", scores, [component_title(fit, place) for place in which])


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
