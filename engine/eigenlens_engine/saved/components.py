"""For the saved models that hold principal components."""

from collections.abc import Sequence

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.figure import Axis, Curve, Figure, Layer, Points
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.maths.ellipses import FEWEST_ROWS, centred_ellipse
from eigenlens_engine.maths.pca import PcaModel
from eigenlens_engine.saved.model import require


def check_pca(model: PcaModel, width: int) -> None:
    by_column = (model.mean, model.divisor, model.column_variance)
    require(all(each.shape == (width,) for each in by_column), "the means and scales")
    require(model.components.shape[1:] == (width,) and model.spectrum.ndim == 1, "the components")
    require(0 < model.n_components <= min(len(model.spectrum), model.n_samples - 1), "the components")
    require(all(np.isfinite(each).all() for each in (*by_column, model.components, model.spectrum)), "the numbers")
    require(model.divisor.all(), "the means and scales")


def scores_figure(model: PcaModel, table: ResultTable, scores: Floats, behind: Sequence[Points] = ()) -> Figure:
    """The rows of `table`, named by its first column."""
    name, labels = table.columns[0]
    shares = model.explained_variance_ratio[:2]
    axes = [Axis(f"PC{number} ({share:.1%} of the fitted variance)") for number, share in enumerate(shares, 1)]
    values = list(scores.T[:2])
    if len(axes) == 1:
        axes, values = [Axis("Position in the table", whole=True), *axes], [np.arange(1.0, len(labels) + 1), *values]
    points = Points(values[0], values[1], name=table.title, describe=lambda index: f"{name} {labels[index]}")
    layers: list[Layer] = [*behind, points]
    # A lone new row would have nothing to be seen against.
    if not behind and len(shares) == 2 and model.n_samples >= FEWEST_ROWS:
        x, y = centred_ellipse(model.explained_variance[:2], model.n_samples).T
        layers.append(Curve(x, y, "muted", "95% of rows like the fitted ones", dashed=True, width=1.3))
    return Figure("Scores on the saved components", axes[0], axes[1], layers)
