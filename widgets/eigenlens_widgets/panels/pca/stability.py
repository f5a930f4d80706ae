"""Bootstrap intervals for the loadings and the variance shares."""

import numpy as np

from eigenlens_engine.core.figure import Axis, Bars, Figure
from eigenlens_engine.methods.pca.meaning import outputs
from eigenlens_engine.methods.pca.meaning.bootstrap import MOST_COMPONENTS, intervals, stability_sentence
from eigenlens_engine.methods.pca.stages import pca_fit
from eigenlens_engine.stages import Run
from eigenlens_widgets.page import beside
from eigenlens_widgets.panels.pca.base import PcaPage
from eigenlens_widgets.panels.pca.by_feature import feature_figure
from eigenlens_widgets.session import Session


class StabilityPage(PcaPage):
    title = "Stability"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.form.heading("Bootstrap")
        self.form.note("The rows are drawn again at random, and PCA is refitted each time.")
        self.scale = self.add_scale()
        self.component = self.form.integer(
            "Component", "pca_view.meaning.component", 1, MOST_COMPONENTS, "Or click its bar in the plot of shares."
        )
        self.style_choice = self.add_style()
        self.saving = self.add_saving(
            {
                "Loading intervals": (outputs.loading_intervals_table, "Each loading with its 95% interval."),
                "Share intervals": (outputs.share_intervals_table, "Each share of variance with its 95% interval."),
            }
        )
        self.watch(lambda run: stability_sentence(intervals(run), _component(run)), self.say)
        self.watch(intervals, lambda found: self.component.set_limits(1, len(found.agreement)))
        self.loadings, self.shares = self.plot(loadings_figure), self.plot(shares_figure)
        self.shares.clicked.connect(self._choose)
        self.set_content(beside(self.loadings, self.shares, shares=(3, 2)))

    def _choose(self, _: Bars, place: int) -> None:
        self.session.edit("Choose a component", {"pca_view.meaning.component": place + 1})


def _component(run: Run) -> int:
    return min(run.read(lambda recipe: recipe.pca_view.meaning.component), len(intervals(run).agreement)) - 1


def loadings_figure(run: Run) -> Figure:
    place = _component(run)
    series, ends = {"": pca_fit(run).components[place]}, intervals(run).loadings[:, place]
    return feature_figure(run, f"Loadings of PC{place + 1}", Axis("Loading, with its 95% interval"), series, 25, ends)


def shares_figure(run: Run) -> Figure:
    (low, high), chosen = intervals(run).shares, _component(run)
    shares, places = pca_fit(run).explained_variance_ratio[: len(low)], np.arange(len(low))

    def describe(place: int) -> str:
        return f"PC{place + 1}: {shares[place]:.1%} ({low[place]:.1%} to {high[place]:.1%})"

    bars = Bars(
        shares, places + 1, [0 if at == chosen else "line" for at in places], interval=(low, high), describe=describe
    )
    return Figure(
        "Shares of variance", Axis("Component", whole=True), Axis("Share, with its 95% interval", percent=True), [bars]
    )
