"""mRMR: what it picks, and why each pick won."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.figure import Axis, Bars, Figure, Heat, Layer
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.methods.selection.filters.mrmr import Steps
from eigenlens_engine.methods.selection.filters.univariate import strongest_first
from eigenlens_engine.methods.selection.outputs import steps_table
from eigenlens_engine.methods.selection.sentences import choice_sentence, opinion_sentence
from eigenlens_engine.methods.selection.stages import Choice, candidates, choice
from eigenlens_engine.methods.selection.validation.stages import second_opinion
from eigenlens_engine.stages import Run
from eigenlens_widgets.controls.result_view import ResultView
from eigenlens_widgets.page import beside, stacked
from eigenlens_widgets.panels.selection.base import SelectionPage
from eigenlens_widgets.panels.selection.forcing import Forcing
from eigenlens_widgets.plots.plot import Plot
from eigenlens_widgets.session import Session

_FORMS = {"mrmr": "Relevance ÷ correlation", "mid": "MID (Peng, difference)", "miq": "MIQ (Peng, quotient)"}
_RELEVANCES = {"f": "F", "forest": "Random forest", "ks": "Kolmogorov–Smirnov"}
_RELEVANCE_AXES = {"f": "F", "forest": "importance in a random forest", "ks": "KS distance"}
_CHECK = "Check against mrmr-selection"
_USUAL_BARS = 16
_FEWEST_PASSED_OVER = 4


@dataclass(frozen=True)
class _View:
    sentence: str
    relevance: Figure
    redundancy: Figure
    steps: ResultTable


class MrmrPage(SelectionPage):
    title = "mRMR"
    method_path = "selection.form"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        form = self.form
        form.heading("Pick")
        self.add_target()
        self.add_method(
            "Form",
            _FORMS,
            "The first is mrmr-selection's. Peng's forms use mutual information, and so see effects of any shape.",
        )
        self.relevance = form.choice(
            "Relevance",
            "selection.relevance",
            _RELEVANCES,
            "F sees a shift of the mean. A forest also sees interactions, and KS any difference between classes.",
        )
        self.add_k()
        self.forcing = form.add(Forcing(session), "Force a feature", "Choose it here, or click its bar or row.")
        self.add_ways_on()
        self.check = form.button(_CHECK, self._check, "Run the Python package on the same values. It is much slower.")
        self.opinion = form.note("")
        form.show_when(lambda recipe: recipe.selection.form == "mrmr", self.relevance, self.check, self.opinion)

        self.bars, self.matrix, self.steps = Plot(), Plot(), ResultView("Why each feature won")
        self.bars.clicked.connect(self._point_at_bar)
        self.steps.row_chosen.connect(
            lambda row: self.forcing.point_at(str(self.steps.result.table.columns[1][1][row]))
        )
        self.watch(mrmr_view, self._show)
        self._opinion = self.watch(_opinion, self.opinion.setText, button=_CHECK)
        self._opinion.settled.connect(lambda: self.opinion.setText(self._opinion.value or ""))
        self.set_content(stacked(beside(self.bars, self.matrix), self.steps, shares=(7, 4)))

    def _show(self, view: _View) -> None:
        self.say(view.sentence)
        self.bars.draw(view.relevance)
        self.matrix.draw(view.redundancy)
        self.steps.show_table(view.steps, bars=("relevance", "redundancy"))

    def _check(self) -> None:
        self._opinion.start()

    def _point_at_bar(self, layer: Layer, index: int) -> None:
        if isinstance(layer, Bars) and layer.positions is not None and self.bars.figure and self.bars.figure.y.names:
            self.forcing.point_at(self.bars.figure.y.names[int(layer.positions[index])])


def _opinion(run: Run) -> str:
    candidates(run)  # a stage that fails records no reads
    try:
        return opinion_sentence(second_opinion(run))
    except SettingsError as error:
        return str(error)


def mrmr_view(run: Run) -> _View:
    form = run.read(lambda recipe: recipe.selection.form)
    result = choice(run, form)
    assert result.steps is not None
    bits = "mutual information, bits"
    measure = _RELEVANCE_AXES[run.read(lambda recipe: recipe.selection.relevance)] if form == "mrmr" else bits
    heat = Heat(
        result.steps.redundancy,
        "|r|" if form == "mrmr" else "bits",
        "blues",
        (0, 1) if form == "mrmr" else None,
        cell_format="{:.2f}",
    )
    names = Axis(names=result.names)
    redundancy = Figure("Redundancy between the picks", names, names, [heat] if result.names else [])
    bars = _relevance_figure(result, result.steps, measure)
    return _View(choice_sentence(result), bars, redundancy, steps_table(run, form))


def _relevance_figure(result: Choice, steps: Steps, measure: str) -> Figure:
    """The picks, and the most relevant of the features that were passed over."""
    order, names = strongest_first(steps.relevance), result.problem.features.names
    is_picked = np.isin(order, steps.selected)
    is_shown = is_picked | (np.cumsum(~is_picked) <= max(_USUAL_BARS - len(steps.picks), _FEWEST_PASSED_OVER))
    shown, ranks = order[is_shown], np.flatnonzero(is_shown) + 1

    def bars(picked: bool) -> Bars:
        places = np.flatnonzero(is_picked[is_shown] == picked)

        def describe(index: int) -> str:
            feature = shown[places[index]]
            step = f"\nPicked at step {steps.selected.index(feature) + 1}" if picked else ""
            return f"{names[feature]}: {steps.relevance[feature]:.4g}\nRank {ranks[places[index]]:,} by relevance{step}"

        name = "picked" if picked else "passed over"
        return Bars(steps.relevance[shown[places]], places, 0 if picked else "line", name, True, describe=describe)

    title = "Relevance" if len(shown) == len(names) else f"Relevance: {len(shown):,} of {len(names):,} features"
    layers = [layer for layer in (bars(True), bars(False)) if len(layer.heights)]
    return Figure(title, Axis(f"Relevance ({measure})"), Axis(names=[names[one] for one in shown]), layers)
