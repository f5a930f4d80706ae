"""The figures that PCA has no counterpart of, or draws otherwise."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.figure import Axis, Bars, Curve, Figure, Guide, Labels, Layer, Points
from eigenlens_engine.core.figure_rows import row_describer
from eigenlens_engine.figures.by_feature import bar_figure
from eigenlens_engine.figures.marks import NEUTRALS
from eigenlens_engine.figures.meaning import SUPPLEMENTARY, correlation_circle
from eigenlens_engine.figures.scores import on_map
from eigenlens_engine.methods.pca.relatives.factors import factor_advice, items
from eigenlens_engine.methods.pca.relatives.solution import Solution
from eigenlens_engine.methods.pca.relatives.stages import solution, supplementary_items, supplementary_rows
from eigenlens_engine.stages import Run

_MOST_NAMED = 50
_MOST_NAMED_ROWS = 40
_MOST_BARS = 14
_FEWEST_EIGENVALUES = 12
_CROSS = (Guide(0, colour="line", dashed=False), Guide(0, vertical=False, colour="line", dashed=False))


def _noun(run: Run) -> str:
    return {"ca": "columns", "factor": "items"}.get(run.read(lambda recipe: recipe.pca.method), "categories")


def _by_weight(found: Solution, places: Ints, axes: tuple[int, ...]) -> Ints:
    """Those that do most for these axes come first."""
    weights = found.reading.contributions[places][:, axes] @ found.reading.shares[list(axes)]
    return places[np.argsort(-weights, kind="stable")]


def _feature_layers(run: Run, places: Ints, axes: tuple[int, ...], n_named: int) -> list[Layer]:
    found = solution(run)
    reading, places = found.reading, _by_weight(found, places, axes)
    x, y = found.points[places][:, axes].T

    def describe(at: int) -> str:
        lines = (
            f"{reading.names[axis]}: contribution {reading.contributions[places[at], axis]:.1f}%, "
            f"cos² {reading.correlations[places[at], axis] ** 2:.2f}"
            for axis in axes
        )
        return "\n".join([reading.features[places[at]], *lines])

    return [
        Points(x, y, "ink", size=6, name=_noun(run), describe=describe, hollow=True),
        Labels(x[:n_named], y[:n_named], [reading.features[place] for place in places[:n_named]]),
    ]


def with_columns(run: Run, figure: Figure, axes: tuple[int, ...], most_named: int = 1000) -> Figure:
    """A score plot with the columns or categories among its rows, and the excluded rows if they are asked for."""
    found, layers = solution(run), list(figure.layers)
    view = run.read(lambda recipe: (recipe.pca_view.named, recipe.pca_view.label, recipe.pca_view.excluded))
    (n_named, label, shows_excluded), data, is_plane = view, found.data, len(axes) > 1
    if shows_excluded and (others := supplementary_rows(run)):
        x, y = on_map(others[0], others[1][:, axes])
        layers.append(Points(x, y, "muted", name="excluded rows", describe=row_describer(others[0]), hollow=True))
    if not is_plane:
        return replace(figure, layers=layers)
    if n_named and found.is_point.any():
        if not label and data.identifier and data.n_samples <= _MOST_NAMED_ROWS:
            x, y = on_map(data, found.scores[:, axes])
            layers.append(Labels(x, y, [data.row_name(row) for row in range(data.n_samples)], "muted"))
        layers += _feature_layers(run, np.flatnonzero(found.is_point), axes, min(n_named, most_named))
        rows = next(at for at, layer in enumerate(layers) if isinstance(layer, Points))
        if isinstance(points := layers[rows], Points) and not points.name:
            layers[rows] = replace(points, name="rows")
        figure = replace(figure, title=figure.title.replace("Scores", f"Rows and {_noun(run)}", 1))
    return replace(figure, layers=layers)


def feature_map(run: Run, plane: tuple[int, int]) -> Figure:
    """The features alone, with the supplementary items."""
    found, method, axes = solution(run), run.read(lambda recipe: recipe.pca.method), list(plane)
    reading = found.reading
    if plane[0] == plane[1]:
        what = "Loading" if method == "factor" else "Correlation" if method == "famd" else "Coordinate"
        values = (reading.correlations if method == "famd" else found.points)[:, plane[0]]
        return bar_figure(f"{what}s on {reading.title(plane[0])}", Axis(what), reading.features, {"": values}, 25, None)
    if method == "famd":
        numbers = {item.name: item.values[axes] for item in supplementary_items(run) if item.kind == "number"}
        return correlation_circle(run, reading, plane, numbers, {})
    n_named = _MOST_NAMED if method == "factor" else run.read(lambda recipe: recipe.pca_view.named)
    layers = [*_CROSS, *_feature_layers(run, np.arange(len(reading.features)), plane, n_named)]
    # The centre of a category is a score, which has no place among loadings.
    for is_arrow in (True,) if method == "factor" else (False, True):
        if others := [item for item in supplementary_items(run) if (item.kind == "number") == is_arrow]:
            x, y = np.array([item.values[axes] for item in others]).T
            names, legend = [item.name for item in others], "supplementary" + " (correlation)" * is_arrow
            layers.append(
                Points(x, y, SUPPLEMENTARY, size=4 if is_arrow else 7, name=legend, describe=names.__getitem__)
            )
            layers.append(Labels(x, y, names, SUPPLEMENTARY, arrows=is_arrow))
    across, up = (Axis("Loading on " * (method == "factor") + reading.title(place)) for place in plane)
    return Figure(_noun(run).capitalize(), across, up, layers, equal_aspect=True)


def weights_figure(run: Run, plane: tuple[int, int]) -> Figure:
    found = solution(run)
    reading, what = found.reading, "Contribution" if found.inertia else "Loading"
    values: Floats = reading.contributions if found.inertia else reading.loadings
    series = {reading.names[place]: values[:, place] for place in plane}
    return bar_figure(f"{what}s", Axis(what + " (%)" * bool(found.inertia)), reading.features, series, _MOST_BARS, None)


def factor_scree(run: Run) -> Figure:
    found, advice, count = items(run), factor_advice(run), solution(run).reading.n_kept
    values = found.eigenvalues[: max(count + 3, advice.count + 3, _FEWEST_EIGENVALUES)]
    numbers = np.arange(1, len(values) + 1)
    layers: list[Layer] = [
        Bars(values, numbers, [NEUTRALS[0] if number <= count else "line" for number in numbers]),
        Curve(numbers, advice.threshold[: len(values)], NEUTRALS[1], f"chance: {advice.count} above it", markers=True),
        Guide(count + 0.5, f"keep {count}", colour="ink", drag_limits=(1, min(found.most_factors, len(values)) + 0.5)),
    ]
    across = Axis("Number", limits=(0.3, len(values) + 0.7), whole=True)
    return Figure("Scree plot of the correlations", across, Axis("Eigenvalue"), layers)
