"""Each feature against the target, by itself."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QWidget

from eigenlens_engine.export.tables import ResultTable
from eigenlens_engine.selection.outputs import ranking_table
from eigenlens_engine.selection.sentences import MEASURE_TITLES, ranking_sentence
from eigenlens_engine.selection.stages import coded, every_feature
from eigenlens_engine.selection.survey import measure_test, ranking, target_variable, variable
from eigenlens_engine.selection.univariate import strongest_first
from eigenlens_engine.stages import Run
from eigenlens_widgets.controls.result_view import ResultView
from eigenlens_widgets.page import beside, stacked
from eigenlens_widgets.panels.selection.base import SelectionPage
from eigenlens_widgets.panels.selection.variables import distribution_figure, pair_figure, signed
from eigenlens_widgets.plots.figure import Figure, Points
from eigenlens_widgets.plots.plot import Plot
from eigenlens_widgets.session import Session

_GRID_ROWS, _GRID_COLUMNS = 2, 3
_MEASURES = {"f": "F", "pearson": "Pearson r", "spearman": "Spearman ρ", "mi": "Mutual information"}


@dataclass(frozen=True)
class _View:
    sentence: str
    table: ResultTable
    grid: list[Figure]


class RankingPage(SelectionPage):
    title = "One at a time"
    method_path = "selection.measure"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.form.heading("Rank")
        self.add_target()
        self.add_method(
            "Rank and test by",
            _MEASURES,
            "F and Pearson see straight-line effects, Spearman any steady rise or fall, mutual information any shape. "
            "With several classes, r is with the class that stands out most. q allows for the number of features.",
        )
        self.add_k()
        self.add_ways_on()
        self.form.button(
            "Save the table…",
            lambda: self.save_table("one at a time", _whole_table),
            "Every measure with its p and q, as CSV.",
        )

        self.table = ResultView("Every feature against the target")
        self.table.row_chosen.connect(self._show_feature)
        self.grid = [Plot(session.selection) for _ in range(_GRID_ROWS * _GRID_COLUMNS)]
        layout = QGridLayout(grid := QWidget())
        layout.setContentsMargins(0, 0, 0, 0)
        for place, plot in enumerate(self.grid):
            layout.addWidget(plot, *divmod(place, _GRID_COLUMNS))
        self.detail = Plot(session.selection)
        self.watch(_view, self._show)
        self._detail = self.watch(_detail_figure, self.detail.draw, self.detail)
        self.set_content(stacked(beside(self.table, self.detail, shares=(17, 8)), grid, shares=(5, 7)))

    def _show(self, view: _View) -> None:
        self.say(view.sentence)
        self.table.show_table(view.table, bars=MEASURE_TITLES.values())
        for place, plot in enumerate(self.grid):
            plot.setVisible(place < len(view.grid))
        for plot, figure in zip(self.grid, view.grid, strict=False):
            plot.draw(figure)

    def _show_feature(self, row: int) -> None:
        self._detail.ask(partial(_detail_figure, name=self.table.result.table.columns[0][1][row]))


def _whole_table(run: Run) -> ResultTable:
    return ranking_table(run, run.read(lambda recipe: recipe.selection.measure))


def _view(run: Run) -> _View:
    measure = run.read(lambda recipe: recipe.selection.measure)
    table = ranking_table(run, measure, [measure])
    top = table.columns[0][1][: _GRID_ROWS * _GRID_COLUMNS]
    sentence = ranking_sentence(ranking(run), measure, every_feature(run).target)
    return _View(sentence, table, [_small(_against_target(run, name)) for name in top])


def _against_target(run: Run, name: str) -> Figure:
    source, target = coded(run), target_variable(run)
    feature = variable(source, name)
    r = measure_test(run, "pearson").values[source.features.places[name]]
    title = f"{'η' if len(feature.labels) > 2 else 'r'} = {signed(r)}"
    if target.labels:
        title += f" with {target.labels[every_feature(run).summary().standing_out(source.features.places[name])]}"
    return pair_figure(title, source.data, feature, target, None if target.labels else "")


def _small(figure: Figure) -> Figure:
    return replace(
        figure, layers=[replace(one, size=5, legend=False) if isinstance(one, Points) else one for one in figure.layers]
    )


def _detail_figure(run: Run, name: str | None = None) -> Figure:
    features, target = coded(run).features, target_variable(run)
    if name is None or name not in features.places:
        measure = run.read(lambda recipe: recipe.selection.measure)
        name = features.names[strongest_first(measure_test(run, measure).values)[0]]
    if not target.labels:
        figure = _against_target(run, name)
        return replace(figure, title=f"{name}: {figure.title}")
    feature, classes = variable(coded(run), name), target.values.astype(np.intp)
    return distribution_figure(f"{name} by {target.name}", feature, classes, target.labels, "class")
