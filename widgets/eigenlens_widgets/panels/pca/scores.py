"""The score plot with everything that can be laid over it."""

from functools import partial

from eigenlens_engine.core.dataset import Column
from eigenlens_engine.methods.pca import outputs
from eigenlens_engine.methods.pca.figures import full_score_figure
from eigenlens_engine.methods.pca.meaning.outputs import row_quality_table
from eigenlens_engine.settings.pca import METHODS
from eigenlens_widgets.panels.pca.base import HAS_INERTIA, IS_PCA, IS_RELATIVE, PcaPage, with_plotted
from eigenlens_widgets.session import Session

_NOTHING = {"": "Nothing"}


class ScoresPage(PcaPage):
    title = "Scores"
    methods = tuple(METHODS)
    view_title = "Two axes"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        form = self.form
        form.heading("Axes")
        self.add_method()
        self.add_plane()
        form.heading("Points")
        self.colour = self.add_colour()
        self.shape = form.column(
            "Shape by", "pca_view.shape", "A marker for each category.", _NOTHING, lambda column: column.is_categorical
        )
        self.size_by = form.column(
            "Size by", "pca_view.size", "A marker's area grows with the value.", _NOTHING, _has_order
        )
        self.label = form.column(
            "Label by", "pca_view.label", "The outermost points are labelled first; zoom in for more.", _NOTHING
        )
        form.heading("Overlays")
        self.ellipses = form.check(
            "95% ellipses",
            "pca_view.ellipses",
            "For each colour, where 95% of further rows would fall. Small classes get wide ones.",
        )
        self.biplot = form.check(
            "Biplot arrows",
            "pca_view.biplot",
            "Each feature as an arrow. Rows that lie along it have high values of it.",
        )
        self.arrows = form.integer("Longest arrows", "pca_view.arrows", 1, 100, "How many features get an arrow.")
        form.show_when(lambda recipe: recipe.pca_view.biplot, self.arrows)
        self.named = self.add_naming()
        form.show_when(HAS_INERTIA, self.named)
        tip = "As supplementary rows: they are placed by the fit of the others."
        self.excluded = form.check("Show the excluded rows", "pca_view.excluded", tip)
        form.show_when(lambda recipe: IS_RELATIVE(recipe) and bool(recipe.excluded_rows), self.excluded)
        self.saving = self.add_saving(
            {
                "Scores": (partial(with_plotted, outputs.scores_table), "Each row on the kept and plotted components."),
                "Row quality": (row_quality_table, "Each row's cos² and contribution."),
            }
        )
        form.show_when(IS_PCA, *self.saving.values())
        self.saving |= self.add_relatives_saving()
        self.watch(outputs.plane_sentence, self.say)
        self.scores = self.plot(full_score_figure)
        self.set_content(self.scores)


def _has_order(column: Column) -> bool:
    return column.kind in ("number", "date")
