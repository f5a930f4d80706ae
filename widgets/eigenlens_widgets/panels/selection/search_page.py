"""Forward, backward and exhaustive search."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt

from eigenlens_engine.core.figure import Axis, Colour, Curve, Figure, Guide, Layer, Points
from eigenlens_engine.core.notices import listed
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.methods.selection.outputs import greedy_path, path_table, search_path, shown_scores
from eigenlens_engine.methods.selection.sentences import choice_sentence, greedy_misses, greedy_sentence
from eigenlens_engine.methods.selection.stages import choice, search_cost
from eigenlens_engine.methods.selection.wrappers.plan import Cost, criterion_title, is_a_loss
from eigenlens_engine.methods.selection.wrappers.search import Path
from eigenlens_engine.stages import Run
from eigenlens_widgets.controls.pane import Pane
from eigenlens_widgets.controls.result_view import ResultView
from eigenlens_widgets.page import beside
from eigenlens_widgets.panels.selection.base import ESTIMATORS, SelectionPage
from eigenlens_widgets.panels.selection.forcing import Forcing
from eigenlens_widgets.plots.plot import Plot
from eigenlens_widgets.session import Session

_STRATEGIES = {"forward": "Forward", "backward": "Backward", "exhaustive": "Exhaustive"}
_CRITERIA = {
    **ESTIMATORS,
    "cross-entropy": "Cross-entropy",
    "mdl": "Description length",
    "mi": "Mutual information",
}
_SHORTLISTS: dict[int | None, str] = {None: "Automatic"}
_SHORTLISTS.update((count, f"The {count} of highest F") for count in (8, 10, 12, 15, 20, 30, 50, 100, 500))


@dataclass(frozen=True)
class _View:
    sentence: str
    path: Figure
    table: ResultTable
    sizes: dict[int, int]  # by position across the plot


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
            "Forward adds the best feature at each step, backward drops the least useful, exhaustive tries all.",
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
        self._sizes: dict[int, int] = {}
        self.path.guide_moved.connect(lambda place: self.drag_k(self._sizes[round(place)]))
        self._splitter = beside(self.path, self.table, shares=(2, 1))
        self.results = Pane(self._splitter)
        self.watch_costly(_cost, _view, self._show, self.results, "Start the search")

    def _show(self, view: _View) -> None:
        self.say(view.sentence)
        self._sizes = view.sizes
        is_wide = self.session.recipe.selection.strategy == "exhaustive"  # its table lists whole subsets
        direction = Qt.Orientation.Vertical if is_wide else Qt.Orientation.Horizontal
        if direction != self._splitter.orientation():
            self._splitter.setOrientation(direction)
            self._splitter.setSizes([2000, 1000])
        self.path.draw(view.path)
        self.table.show_table(view.table)


def _cost(run: Run) -> Cost:
    return search_cost(run, run.read(lambda recipe: recipe.selection.strategy))


def _with_headroom(layers: list[Layer]) -> tuple[float, float] | None:
    """For the label of the K line, which a score at its ceiling would run through."""
    scores = np.concatenate([layer.y for layer in layers if isinstance(layer, Curve)])
    span = np.ptp(scores)
    return (scores.min() - 0.05 * span, scores.max() + 0.14 * span) if span > 1e-9 else None


def _view(run: Run) -> _View:
    strategy = run.read(lambda recipe: recipe.selection.strategy)
    criterion = run.read(lambda recipe: recipe.selection.search.criterion)
    result, path, table = choice(run, strategy), search_path(run, strategy), path_table(run, strategy)
    sizes = np.array([len(subset) for subset in path.subsets])
    # A greedy path stands at the positions 0, 1, 2 ... in the order of its steps, which name the axis.
    places = {"forward": sizes - sizes[0], "backward": sizes[-1] - sizes, "exhaustive": sizes}[strategy]

    def curve(of: Path, colour: Colour, name: str = "") -> Curve:
        scores = shown_scores(of, criterion)

        def describe(index: int) -> str:
            return f"{scores[index]:.4g}\n{listed(result.problem.features.named(of.subsets[index]), 12)}"

        return Curve(places, scores, colour, name, dashed=colour == 1, markers=True, describe=describe)

    sentence = choice_sentence(result)
    layers: list[Layer]
    if strategy == "exhaustive":
        greedy = greedy_path(run)
        reached, missed = shown_scores(greedy, criterion), np.isin(sizes, greedy_misses(path, greedy))
        layers = [curve(greedy, 1, "forward search"), curve(path, 0, "best subset")]
        if missed.any():
            layers.append(Points(sizes[missed], reached[missed], "bad", size=16, name="a miss", hollow=True))
        sentence += f" {greedy_sentence(path, greedy)}"
        across = Axis("Number of features", whole=True)
    else:
        (_, counts), _, (verb, moves) = table.columns
        names = [f"{move or 'none'} · {count}" for count, move in zip(counts, moves, strict=True)]
        layers, across = [curve(path, 0)], Axis(f"Feature {verb} · number of features", names)
    k = len(result.selected)
    place = places[path.subsets.index(result.selected)]
    layers.append(Guide(place, f"K = {k}", colour="ink", drag_limits=(places.min(), places.max())))
    title = f"{_STRATEGIES[strategy]} search: {'lower' if is_a_loss(criterion) else 'higher'} is better"
    figure = Figure(
        title, across, Axis(criterion_title(criterion, result.problem.target), limits=_with_headroom(layers)), layers
    )
    sentence += " The search was guided by these scores, so validate before you report one."
    return _View(sentence, figure, table, dict(zip(places.tolist(), sizes.tolist(), strict=True)))
