"""Forward, backward and exhaustive search."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.arrays import Floats
from eigenlens_engine.export.tables import ResultTable
from eigenlens_engine.notices import listed
from eigenlens_engine.selection.outputs import greedy_path, path_table, search_path, shown_scores
from eigenlens_engine.selection.search import Path
from eigenlens_engine.selection.sentences import choice_sentence, greedy_misses, greedy_sentence
from eigenlens_engine.selection.stages import choice, search_cost
from eigenlens_engine.selection.wrappers import Cost, criterion_title, is_a_loss
from eigenlens_engine.stages import Run
from eigenlens_widgets.controls.pane import Pane
from eigenlens_widgets.controls.result_view import ResultView
from eigenlens_widgets.page import stacked
from eigenlens_widgets.panels.selection.base import ESTIMATORS, SelectionPage
from eigenlens_widgets.panels.selection.forcing import Forcing
from eigenlens_widgets.plots.figure import Axis, Colour, Curve, Figure, Guide, Labels, Layer, Points
from eigenlens_widgets.plots.plot import Plot
from eigenlens_widgets.session import Session

_STRATEGIES = {"forward": "Forward", "backward": "Backward", "exhaustive": "Exhaustive"}
_CRITERIA = {
    **ESTIMATORS,
    "cross-entropy": "Cross-entropy",
    "mdl": "Description length",
    "mi": "Mutual information",
}
_SHORTLISTS = {
    None: "Automatic",
    **{count: f"The {count} of highest F" for count in (8, 10, 12, 15, 20, 30, 50, 100, 500)},
}


@dataclass(frozen=True)
class _View:
    sentence: str
    path: Figure
    table: ResultTable


class SearchPage(SelectionPage):
    title = "Search"
    method_path = "selection.strategy"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        form = self.form
        form.heading("Search")
        self.add_target()
        self.add_method(
            "Direction",
            _STRATEGIES,
            "Forward adds the best feature at each step, backward drops the least useful, exhaustive tries every subset.",
        )
        self.criterion = form.choice(
            "Criterion",
            "selection.search.criterion",
            _CRITERIA,
            "The first four are a model's cross-validated accuracy or R². Cross-entropy also rewards confidence. "
            "Description length charges for each feature, so its minimum suggests K.",
        )
        self.shortlist = form.choice(
            "Candidates",
            "selection.search.shortlist",
            _SHORTLISTS,
            "Automatic takes all features where that is quick, and says so where it does not.",
        )
        self.add_k()
        self.forcing = form.add(Forcing(session), "Force a feature", "It holds for every method.")
        self.add_ways_on()

        self.path, self.table = Plot(), ResultView("The path of the search")
        self.path.guide_moved.connect(self.drag_k)
        self.results = Pane(stacked(self.path, self.table, shares=(7, 4)))
        self.watch_costly(_cost, _view, self._show, self.results, "Start the search")

    def _show(self, view: _View) -> None:
        self.say(view.sentence)
        self.path.draw(view.path)
        self.table.show_table(view.table)


def _cost(run: Run) -> Cost:
    return search_cost(run, run.read(lambda recipe: recipe.selection.strategy))


def _view(run: Run) -> _View:
    strategy = run.read(lambda recipe: recipe.selection.strategy)
    criterion = run.read(lambda recipe: recipe.selection.search.criterion)
    result, path, table = choice(run, strategy), search_path(run, strategy), path_table(run, strategy)
    sizes, scores = np.array([len(subset) for subset in path.subsets]), shown_scores(path, criterion)

    def curve(of: Path, heights: Floats, colour: Colour, name: str = "") -> Curve:
        def describe(index: int) -> str:
            return f"{heights[index]:.4g}\n{listed(result.problem.features.named(of.subsets[index]), 12)}"

        return Curve(sizes, heights, colour, name, dashed=colour == 1, markers=True, describe=describe)

    sentence = choice_sentence(result)
    layers: list[Layer]
    if strategy == "exhaustive":
        greedy = greedy_path(run)
        reached, missed = shown_scores(greedy, criterion), np.isin(sizes, greedy_misses(path, greedy))
        layers = [curve(greedy, reached, 1, "forward search"), curve(path, scores, 0, "best subset")]
        if missed.any():
            layers.append(Points(sizes[missed], reached[missed], "bad", size=16, name="a miss", hollow=True))
        sentence += f" {greedy_sentence(path, greedy)}"
    else:
        moves = table.columns[-1][1] if strategy == "forward" else table.columns[-1][1][::-1]
        texts = [f"{'+' if strategy == 'forward' else '−'} {name}" if name else "" for name in moves]
        layers = [curve(path, scores, 0), Labels(sizes, scores, texts)]
    k = len(result.selected)
    layers.append(Guide(k, f"K = {k}", colour="ink", drag_limits=(sizes[0], sizes[-1])))
    better = "lower" if is_a_loss(criterion) else "higher"
    figure = Figure(
        f"{_STRATEGIES[strategy]} search ({better} is better; not an estimate for new samples)",
        Axis("Number of features", whole=True, reverse=strategy == "backward"),
        Axis(criterion_title(criterion, result.problem.target)),
        layers,
    )
    return _View(sentence, figure, table)
