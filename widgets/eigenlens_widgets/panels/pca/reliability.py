"""Whether the items suit factor analysis, and how reliable each factor's scale is."""

from eigenlens_engine.methods.pca.relatives import outputs
from eigenlens_engine.methods.pca.relatives.reliability import reliability_sentence
from eigenlens_widgets.controls.result_view import ResultView
from eigenlens_widgets.page import beside, stacked
from eigenlens_widgets.panels.pca.base import PcaPage
from eigenlens_widgets.session import Session


class ReliabilityPage(PcaPage):
    title = "Reliability"
    within = "Meaning"
    methods = ("factor",)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.add_fit_controls()
        self.blank = self.add_blanking()
        self.saving = self.add_saving(
            {
                "Factor loadings": (outputs.loadings_table, "None blanked, and at full precision."),
                "Scales": (outputs.scales_table, "Each factor's items, those reversed, and Cronbach's α."),
                "Factor correlations": (
                    outputs.factor_correlations_table,
                    "They are 0 unless the rotation is oblique.",
                ),
            }
        )
        self.watch(reliability_sentence, self.say)
        self.items, self.scales = ResultView("The items"), ResultView("The scales")
        self.correlations = ResultView("Correlations of the factors")
        self.watch(outputs.loadings_excerpt, self.items.show_table)
        self.watch(outputs.scales_table, self.scales.show_table)
        self.watch(outputs.factor_correlations_table, self.correlations.show_table)
        self.set_content(stacked(beside(self.scales, self.correlations), self.items, shares=(1, 2)))
        self.form.show_when(lambda recipe: recipe.pca.rotation in ("promax", "oblimin"), self.correlations)
