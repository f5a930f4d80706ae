"""The table restored from the kept components."""

from functools import partial

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.figure import Axis, Curve, Figure, Guide
from eigenlens_engine.methods.pca.meaning.spectrum import curve_axis
from eigenlens_engine.methods.pca.reconstruction import (
    reconstruction_error,
    reconstruction_error_table,
    reconstruction_table,
    restored_row,
)
from eigenlens_engine.methods.pca.stages import pca_kept
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run
from eigenlens_widgets.page import beside, stacked
from eigenlens_widgets.panels.pca.base import PcaPage
from eigenlens_widgets.panels.pca.by_feature import feature_figure
from eigenlens_widgets.panels.pca.figures import score_figure
from eigenlens_widgets.plots.plot import Plot
from eigenlens_widgets.session import Session


class ReconstructPage(PcaPage):
    title = "Reconstruct"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.add_fit_controls()
        self.form.heading("One row")
        self.form.note("Click a point in the score plot to see that row restored.")
        self.style_choice = self.add_style()
        self.saving = self.add_saving(
            {
                "Restored table": (reconstruction_table, "Every row from the kept components, in the original units."),
                "Errors": (reconstruction_error_table, "Each feature's root-mean-square error."),
            }
        )
        self.watch(lambda run: reconstruction_error(run).sentence, self.say)
        self.by_count, self.by_feature = self.plot(count_figure), self.plot(error_figure)
        self.by_count.guide_moved.connect(lambda place: self.keep_up_to(place + 0.5))
        self.scores, self.row = self.plot(score_figure), Plot()
        self._row = self.watch(partial(row_figure, session.selection.ids), self.row.draw, self.row)
        session.selection.changed.connect(self._follow_selection)
        self.set_content(beside(stacked(self.by_count, self.scores), stacked(self.by_feature, self.row)))

    def _follow_selection(self) -> None:
        self._row.ask(partial(row_figure, self.session.selection.ids))


def count_figure(run: Run) -> Figure:
    error = reconstruction_error(run)
    cut = Guide(error.count, f"keep {error.count}", colour="ink", drag_limits=(1, len(error.by_count) - 1))
    curve = Curve(np.arange(len(error.by_count)), error.by_count, markers=True)
    up = Axis("Error, as a share of the spread", limits=(0, 1.05), percent=True)
    return Figure("Error of the whole table", Axis("Components", whole=True), up, [curve, cut])


def error_figure(run: Run) -> Figure:
    series = {"": reconstruction_error(run).relative_by_feature}
    return feature_figure(run, "Error by feature", Axis("Error, as a share of its spread", percent=True), series, 13)


def row_figure(selected: Ints, run: Run) -> Figure:
    """The first of the selected rows, or of all."""
    data = chosen_features(run).data
    row = int(np.argmax(np.isin(data.row_ids, selected)))
    original, restored = restored_row(run, row)
    if curve_axis(run):
        label, series = "Value", {"original": original, "restored": restored, "difference": original - restored}
    else:
        # Bars of features in different units only compare once they are scaled.
        original, restored = map(pca_kept(run).scaled, (original, restored))
        label, series = "Value, centred and scaled as in the fit", {"original": original, "restored": restored}
    return feature_figure(run, data.row_name(row), Axis(label), series, 13)
