"""What the components are made of."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.figure import Axis, Curve, Figure, Heat, Labels, Layer, Points
from eigenlens_engine.core.names import component_names
from eigenlens_engine.methods.pca.meaning import outputs
from eigenlens_engine.methods.pca.meaning.formula import component_formula
from eigenlens_engine.methods.pca.meaning.quality import row_quality
from eigenlens_engine.methods.pca.meaning.reading import (
    meaning_sentence,
    read_component,
    read_plane,
    reading,
    supplementary_correlations,
)
from eigenlens_engine.methods.pca.meaning.spectrum import curve_axis
from eigenlens_engine.methods.pca.stages import pca_kept
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.settings.pca import Measure
from eigenlens_engine.stages import Run
from eigenlens_widgets.controls.labels import plain_label
from eigenlens_widgets.page import beside
from eigenlens_widgets.panels.pca.base import PcaPage
from eigenlens_widgets.panels.pca.by_feature import feature_figure, largest_title, leading
from eigenlens_widgets.session import Session

_MEASURES: dict[Measure, str] = {
    "correlation": "Feature correlations",
    "loading": "Loadings",
    "cos2": "Feature cos²",
    "contribution": "Feature contributions (%)",
    "row-cos2": "Row cos²",
    "row-contribution": "Row contributions (%)",
}
_MOST_ARROWS = 20
_MOST_HEAT_ROWS = 25
_MOST_HEAT_COLUMNS = 10
_MOST_CURVES = 6
_ANGLES = np.linspace(0, 2 * np.pi, 181)


class MeaningPage(PcaPage):
    title = "Meaning"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        form = self.form
        self.add_fit_controls()
        self.varimax = form.check(
            "Varimax rotation",
            "pca_view.meaning.varimax",
            "Turn the kept components so that each is made of few features. Together they carry the same variance.",
        )
        form.heading("Show")
        self.component = self.add_component(
            "Component to put in words", "pca_view.meaning.component", "The one in the sentence and in the formula."
        )
        self.add_plane()
        self.measure = form.choice(
            "Beside the circle",
            "pca_view.meaning.measure",
            _MEASURES,
            "cos² is how well a component shows a feature or row. A contribution is its part of the component.",
        )
        self.style_choice = self.add_style()
        self.saving = self.add_saving(
            {
                "Feature quality": (outputs.feature_quality_table, "Correlations, cos² and contributions."),
                "Formulas": (outputs.formula_table, "Every weight of the kept components, at full precision."),
                "Varimax loadings": (outputs.varimax_loadings_table, "The rotated loadings."),
                "Varimax scores": (outputs.varimax_scores_table, "Each row on the rotated components."),
            }
        )
        is_rotated = [self.saving["Varimax loadings"], self.saving["Varimax scores"]]
        form.show_when(lambda recipe: recipe.pca_view.meaning.varimax, *is_rotated)
        form.show_when(
            lambda recipe: not recipe.pca_view.meaning.varimax, self.saving["Feature quality"], self.saving["Formulas"]
        )

        self.watch(meaning_sentence, self.say)
        self.formula = plain_label("")
        self.formula.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.formula.setAccessibleName("The component as a formula")
        self.watch(_formula, self.formula.setText)
        self.circle, self.heat = self.plot(circle_figure), self.plot(measure_figure)
        column = QVBoxLayout(content := QWidget())
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(beside(self.circle, self.heat), 1)
        column.addWidget(self.formula)
        self.set_content(content)


def _formula(run: Run) -> str:
    formula = component_formula(run, read_component(run), 15, is_rotated=reading(run).rotation is not None)
    # A line must not break inside a term.
    return formula.replace(" − ", " −\u00a0").replace(" + ", " +\u00a0").replace(" · ", "\u00a0·\u00a0")


def circle_figure(run: Run) -> Figure:
    found, features, (x, y) = reading(run), chosen_features(run).features, read_plane(run)
    if x == y:
        series = {"": found.correlations[:, x]}
        return feature_figure(run, f"Correlations with {found.title(x)}", Axis("Correlation"), series)
    across, up = found.correlations[:, x], found.correlations[:, y]

    def describe(at: int) -> str:
        both = f"r = {across[at]:.2f} with {found.names[x]}, {up[at]:.2f} with {found.names[y]}"
        return f"{features[at]}\n{both}\ncos² in this plane: {across[at] ** 2 + up[at] ** 2:.2f}"

    others = supplementary_correlations(run)
    is_few = len(features) <= _MOST_ARROWS
    longest = np.argsort(-np.hypot(across, up)) if is_few else leading(np.array([across, up]), _MOST_ARROWS // 2)
    layers: list[Layer] = [
        Curve(np.cos(_ANGLES), np.sin(_ANGLES), "muted", width=1),
        Points(across, up, "ink" if is_few else 0, size=4, name="features" if others else "", describe=describe),
    ]
    if others:
        tips = np.array(list(others.values()))
        layers.append(Points(tips[:, 0], tips[:, 1], 5, size=4, name="supplementary"))
        layers.append(Labels(tips[:, 0], tips[:, 1], list(others), 5, arrows=True))
    layers.append(Labels(across[longest], up[longest], [features[at] for at in longest], arrows=True))
    axes = (Axis(f"Correlation with {found.title(place)}", limits=(-1.15, 1.15)) for place in (x, y))
    return Figure("Correlation circle", next(axes), next(axes), layers, equal_aspect=True)


def measure_figure(run: Run) -> Figure:
    measure, given = run.read(lambda recipe: recipe.pca_view.meaning.measure), chosen_features(run)
    if measure in ("row-cos2", "row-contribution"):
        count = min(pca_kept(run).n_components, _MOST_HEAT_COLUMNS)
        quality = row_quality(run, tuple(range(count)))
        values = quality.cos2 if measure == "row-cos2" else quality.contribution
        rows = _heat_rows(values)
        return _heat_figure(measure, values, rows, [given.data.row_name(row) for row in rows], component_names(count))
    found = reading(run)
    values = {
        "correlation": found.correlations,
        "loading": found.loadings,
        "cos2": found.correlations**2,
        "contribution": found.contributions,
    }[measure][:, : min(found.n_kept, _MOST_HEAT_COLUMNS)]
    if curve_axis(run):
        series = {found.title(place): curve for place, curve in enumerate(values.T[:_MOST_CURVES])}
        return feature_figure(run, _MEASURES[measure], Axis(_MEASURES[measure]), series)
    rows = _heat_rows(values)
    return _heat_figure(measure, values, rows, [given.features[row] for row in rows], found.names[: values.shape[1]])


def _heat_rows(values: Floats) -> list[int]:
    """The rows with the largest values, grouped by the component in which they have them."""
    rows = leading(values.T, _MOST_HEAT_ROWS)
    sizes = np.abs(values[rows])
    return [int(row) for row in rows[np.lexsort([-sizes.max(axis=1), sizes.argmax(axis=1)])]]


def _heat_figure(measure: Measure, values: Floats, rows: list[int], names: list[str], columns: list[str]) -> Figure:
    shown, is_signed = values[rows], measure in ("correlation", "loading")
    limits = (-1.0, 1.0) if measure == "correlation" else None if is_signed else (0.0, float(shown.max()))
    cells = "{:.2g}" if np.abs(shown).max() < 0.1 else "{:.1f}" if "contribution" in measure else "{:z.2f}"
    heat = Heat(shown, "Scale", "diverging" if is_signed else "blues", limits, cell_format=cells)
    title = largest_title(_MEASURES[measure], len(rows), len(values))
    return Figure(title, Axis("Component", names=columns), Axis(names=names), [heat])
