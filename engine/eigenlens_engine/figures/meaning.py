"""What components are made of: the correlation circle, and the heat map beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.figure import Axis, Curve, Figure, Heat, Labels, Layer, Points
from eigenlens_engine.figures.by_feature import feature_figure, largest_title, leading
from eigenlens_engine.figures.marks import NEUTRALS
from eigenlens_engine.figures.pixels import pixel_figure
from eigenlens_engine.figures.spectrum import curve_axis
from eigenlens_engine.settings.pca import Measure
from eigenlens_engine.stages import Run

MEASURES: dict[Measure, str] = {
    "correlation": "Feature correlations",
    "loading": "Loadings",
    "cos2": "Feature cos²",
    "contribution": "Feature contributions (%)",
    "row-cos2": "Row cos²",
    "row-contribution": "Row contributions (%)",
}
SUPPLEMENTARY = NEUTRALS[2]
_SIGNED = ("correlation", "loading")
_MOST_ARROWS = 20
_MOST_HEAT_ROWS = 25
MOST_HEAT_COLUMNS = 10
_MOST_CURVES = 6
_ANGLES = np.linspace(0, 2 * np.pi, 181)


@dataclass(frozen=True, eq=False)
class Reading:
    """Each array of two dimensions is features by components."""

    features: Sequence[str]
    names: list[str]
    shares: Floats
    n_kept: int
    loadings: Floats
    correlations: Floats
    contributions: Floats
    rotation: Floats | None = None  # of PCA's varimax
    noun: str = "Component"
    loading_kind: str = "eigenvectors"

    def title(self, place: int) -> str:
        return f"{self.names[place]} ({self.shares[place]:.1%})"


def correlation_circle(
    run: Run, found: Reading, plane: tuple[int, int], others: Mapping[str, Floats], named: Mapping[str, int]
) -> Figure:
    """`others` are the supplementary columns, with their correlations in the plane. `named` are labelled first."""
    features, (x, y) = found.features, plane
    if x == y:
        series = {"": found.correlations[:, x]}
        return feature_figure(run, f"Correlations with {found.title(x)}", Axis("Correlation"), series)
    across, up = found.correlations[:, x], found.correlations[:, y]

    def describe(at: int) -> str:
        both = f"r = {across[at]:.2f} with {found.names[x]}, {up[at]:.2f} with {found.names[y]}"
        return f"{features[at]}\n{both}\ncos² in this plane: {across[at] ** 2 + up[at] ** 2:.2f}"

    is_few = len(features) <= _MOST_ARROWS
    sides = np.array([across, -across, up, -up]).clip(0)
    longest = np.argsort(-np.hypot(across, up)) if is_few else leading(sides, 4 if curve_axis(run) else 8)
    labels = {at: name for name, at in named.items()}
    labels |= {at: features[at] for at in longest.tolist() if at not in labels}
    layers: list[Layer] = [
        Curve(np.cos(_ANGLES), np.sin(_ANGLES), "muted", width=1),
        Points(
            across, up, "ink" if is_few else NEUTRALS[0], size=4, name="features" if others else "", describe=describe
        ),
    ]
    if others:
        tips = np.array(list(others.values()))
        layers.append(Points(tips[:, 0], tips[:, 1], SUPPLEMENTARY, size=4, name="supplementary"))
        layers.append(Labels(tips[:, 0], tips[:, 1], list(others), SUPPLEMENTARY, arrows=True))
    layers.append(Labels(across[list(labels)], up[list(labels)], list(labels.values()), arrows=True))
    axes = (Axis(f"Correlation with {found.title(place)}", limits=(-1.15, 1.15)) for place in (x, y))
    return Figure("Correlation circle", next(axes), next(axes), layers, equal_aspect=True)


def row_heat(measure: Measure, values: Floats, data: Dataset, components: Axis) -> Figure:
    rows = _heat_rows(values)
    return _heat_figure(MEASURES[measure], measure, values, rows, [data.row_name(row) for row in rows], components)


def feature_heat(run: Run, measure: Measure, found: Reading, named: Mapping[str, int], component: int) -> Figure:
    """On a spectrum, the `named` bands are labelled on that component's curve."""
    values = {
        "correlation": found.correlations,
        "loading": found.loadings,
        "cos2": found.correlations**2,
        "contribution": found.contributions,
    }[measure][:, : min(max(found.n_kept, 2), MOST_HEAT_COLUMNS)]
    title = MEASURES[measure]
    if measure == "loading":
        title += f" ({found.loading_kind})"
    if pictures := pixel_figure(run, title, found.features, dict(zip(found.names, values.T, strict=False))):
        return pictures
    if run.read(lambda recipe: recipe.pca.method == "pca") and (spectrum := curve_axis(run)):
        series = {found.title(place): curve for place, curve in enumerate(values.T[:_MOST_CURVES])}
        figure = feature_figure(run, title, Axis(MEASURES[measure]), series)
        along = dict(zip(spectrum.places.tolist(), spectrum.positions.tolist(), strict=True))
        if component >= len(series) or not (tops := {name: at for name, at in named.items() if at in along}):
            return figure
        labels = Labels([along[at] for at in tops.values()], values[list(tops.values()), component], list(tops))
        return replace(figure, layers=[labels if isinstance(layer, Labels) else layer for layer in figure.layers])
    rows = _heat_rows(values)
    if measure in _SIGNED and (least := run.read(lambda recipe: recipe.pca_view.meaning.blank_below)):
        values, title = blanked(run, values), f"{title}, blank below {least:g}"
    names, columns = [found.features[row] for row in rows], found.names[: values.shape[1]]
    return _heat_figure(title, measure, values, rows, names, Axis(found.noun, names=columns))


def blanked(run: Run, loadings: Floats) -> Floats:
    return np.where(np.abs(loadings) < run.read(lambda recipe: recipe.pca_view.meaning.blank_below), np.nan, loadings)


def _heat_rows(values: Floats) -> list[int]:
    """The rows with the largest values, grouped by the component in which they have them."""
    rows = leading(values.T, _MOST_HEAT_ROWS)
    sizes = np.abs(values[rows])
    return [int(row) for row in rows[np.lexsort([-sizes.max(axis=1), sizes.argmax(axis=1)])]]


def _heat_figure(
    title: str, measure: Measure, values: Floats, rows: list[int], names: list[str], columns: Axis
) -> Figure:
    shown, is_signed = values[rows], measure in _SIGNED
    largest = float(np.abs(np.nan_to_num(shown)).max()) or 1.0
    limits = (-1.0, 1.0) if measure == "correlation" else (-largest if is_signed else 0.0, largest)
    cells = "{:.2g}" if largest < 0.1 else "{:.1f}" if "contribution" in measure else "{:z.2f}"
    heat = Heat(shown, "Scale", "diverging" if is_signed else "blues", limits, cell_format=cells)
    title = largest_title(title, len(rows), len(values))
    return Figure(title, columns, Axis(names=names), [heat])
