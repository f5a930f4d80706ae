"""What the components are made of."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from eigenlens_engine.figures.meaning import MEASURES
from eigenlens_engine.methods.pca.meaning import outputs
from eigenlens_engine.methods.pca.meaning.figures import circle_figure, measure_figure
from eigenlens_engine.methods.pca.meaning.formula import component_formula
from eigenlens_engine.methods.pca.meaning.reading import (
    meaning_sentence,
    read_component,
    reading,
)
from eigenlens_engine.settings.pca import METHODS
from eigenlens_engine.stages import Run
from eigenlens_widgets.controls.labels import plain_label
from eigenlens_widgets.page import beside
from eigenlens_widgets.panels.pca.base import IS_PCA, PcaPage, uses
from eigenlens_widgets.session import Session


class MeaningPage(PcaPage):
    title = "Meaning"
    methods = tuple(METHODS)
    view_title = "Features"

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
        self.named = self.add_naming()
        form.show_when(uses("ca", "mca"), self.named)
        self.measure = form.choice(
            "In the heat map",
            "pca_view.meaning.measure",
            MEASURES,
            "cos² is how well a component shows a feature or row. A contribution is its part of the component.",
        )
        self.blank = self.add_blanking()
        form.show_when(lambda recipe: recipe.pca_view.meaning.measure in ("loading", "correlation"), self.blank)
        self.style_choice = self.add_style()
        form.show_when(IS_PCA, self.varimax, self.style_choice)
        self.saving = self.add_saving(
            {
                "Feature quality": (outputs.feature_quality_table, "Correlations, cos² and contributions."),
                "Formulas": (outputs.formula_table, "Every weight of the kept components, at full precision."),
                "Varimax loadings": (
                    outputs.varimax_loadings_table,
                    "Not eigenvectors: for standardised features, correlations.",
                ),
                "Varimax scores": (outputs.varimax_scores_table, "Each row on the rotated components."),
            }
        )
        is_rotated = [self.saving["Varimax loadings"], self.saving["Varimax scores"]]
        form.show_when(lambda recipe: IS_PCA(recipe) and recipe.pca_view.meaning.varimax, *is_rotated)
        form.show_when(
            lambda recipe: IS_PCA(recipe) and not recipe.pca_view.meaning.varimax,
            self.saving["Feature quality"],
            self.saving["Formulas"],
        )
        self.saving |= self.add_relatives_saving()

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
    if not run.read(IS_PCA):
        return ""
    formula = component_formula(run, read_component(run), 15, is_rotated=reading(run).rotation is not None)
    # A line must not break inside a term.
    return formula.replace(" − ", " −\u00a0").replace(" + ", " +\u00a0").replace(" · ", "\u00a0·\u00a0")
