"""The first screen of PCA: scores, scree plot and loadings."""

from eigenlens_engine.projection import outputs
from eigenlens_engine.projection.pca import PcaModel
from eigenlens_engine.projection.stages import pca_kept
from eigenlens_widgets.page import Page, beside, stacked
from eigenlens_widgets.panels.pca.figures import loadings_figure, score_figure, scree_figure
from eigenlens_widgets.session import Session

SCALES = {"standard": "Standard (unit variance)", "none": "None (centre only)", "pareto": "Pareto", "range": "Range"}


class OverviewPage(Page):
    title = "Overview"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        form = self.form
        form.heading("Fit")
        self.scale = form.choice(
            "Scaling",
            "pca.scale",
            SCALES,
            "Standard gives every feature the same say, and suits mixed units. None suits features in one unit, "
            "such as a spectrum. Pareto divides by the root of the standard deviation, range by maximum less minimum.",
        )
        self.keep = form.slider(
            "Components to keep", "pca.n_components", 1, 2, "Or drag the dashed line in the scree plot."
        )
        form.heading("Score plot")
        self.x_axis = form.integer("Component across", "pca_view.x", 1, 2, "The component on the horizontal axis.")
        self.y_axis = form.integer("Component up", "pca_view.y", 1, 2, "The component on the vertical axis.")
        self.colour = form.column(
            "Colour by",
            "pca_view.colour",
            "Colour never changes the fit. Click a class in the legend to select its rows.",
            first={None: "The target", "": "Nothing"},
        )
        form.heading("Save as CSV")
        self.save_scores = form.button(
            "Scores…", lambda: self.save_table("scores", outputs.scores_table), "Each row on the kept components."
        )
        self.save_loadings = form.button(
            "Loadings…",
            lambda: self.save_table("loadings", outputs.loadings_table),
            "Each feature's weight in the kept components.",
        )

        self.watch(pca_kept, self._show_kept)
        self.scores = self.plot(score_figure)
        self.scree = self.plot(scree_figure)
        self.loadings = self.plot(loadings_figure)
        self.scree.guide_moved.connect(self._keep_up_to)
        self.set_content(beside(self.scores, stacked(self.scree, self.loadings, shares=(4, 5)), shares=(4, 3)))

    def _show_kept(self, kept: PcaModel) -> None:
        self.say(outputs.variance_sentence(kept))
        self.keep.set_limits(1, kept.most_components, automatic=kept.n_components)
        for axis in (self.x_axis, self.y_axis):
            axis.set_limits(1, kept.most_components)

    def _keep_up_to(self, place: float) -> None:
        self.session.edit("Move the cut", {"pca.n_components": max(int(place), 1)}, gesture=True)
