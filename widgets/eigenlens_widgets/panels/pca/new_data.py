"""A second table, placed on the components of the open one."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from eigenlens_engine.core.figure import Figure, Labels, Layer, Points
from eigenlens_engine.methods.pca.new_data import new_distances, new_rows, new_rows_sentence, new_rows_table, new_scores
from eigenlens_engine.methods.pca.outliers import explain_row, furthest_row
from eigenlens_engine.methods.pca.stages import pca_fit, shown_plane
from eigenlens_engine.settings.source import Source
from eigenlens_engine.sources.identify import source_for
from eigenlens_engine.stages import Run, stage
from eigenlens_widgets.controls.file_dialogs import TABLES, ask_open_path
from eigenlens_widgets.controls.result_view import ResultView
from eigenlens_widgets.page import beside, stacked
from eigenlens_widgets.panels.pca.base import PcaPage
from eigenlens_widgets.panels.pca.distance_figures import MOST_NAMED, distance_figure, parts_figure
from eigenlens_widgets.panels.pca.figures import score_figure
from eigenlens_widgets.plots.plot import Plot
from eigenlens_widgets.plots.samples import row_describer
from eigenlens_widgets.session import Session


class NewDataPage(PcaPage):
    title = "New data"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        form = self.form
        form.heading("Second table")
        self.open = form.button(
            "Open a second table…",
            self._ask,
            "Its columns are matched by name, and its rows never change the fit.",
            "primary",
        )
        self.remove = form.button(
            "Remove it", lambda: session.edit("Remove the new rows", {"pca.new_data": None}), "The file is not touched."
        )
        self.add_fit_controls()
        form.heading("Score plot")
        self.add_plane()
        self.saving = self.add_saving({"New rows": (new_rows_table, "Their scores, T² and Q.")})
        form.show_when(lambda recipe: recipe.pca.new_data is not None, self.remove)
        self._offer_saving()
        session.changed.connect(self._offer_saving)

        self._why = self.watch(partial(_explained, None), self._show_why)
        self.table, self.parts = ResultView("The new rows"), Plot()
        self.watch(new_rows_table, self.table.show_table)
        self.scores, self.distances = Plot(session.selection), Plot(session.selection)
        self.table.row_chosen.connect(self._explain)
        for plot in (self.scores, self.distances):
            plot.clicked.connect(self._explain_point)
        self.set_content(stacked(beside(self.scores, self.distances), beside(self.table, self.parts), shares=(4, 3)))

    def _offer_saving(self) -> None:
        self.saving["New rows"].setEnabled(self.session.recipe.pca.new_data is not None)

    def _ask(self) -> None:
        if path := ask_open_path(self, "Open a second table", TABLES):
            self.session.perform(lambda _: source_for([path]), self._project)

    def _project(self, second: Source) -> None:
        first = self.session.recipe.source
        # A file of the same kind most likely comes from the same instrument, and is to be read in the same way.
        if first and first.paths and Path(first.paths[0]).suffix == Path(second.paths[0]).suffix:
            second = replace(second, options=first.options)
        self.session.edit(f"Project {second.title}", {"pca.new_data": second})
        self._explain(None)

    def _explain_point(self, layer: Layer, row: int) -> None:
        if isinstance(layer, Points) and layer.row_ids is None and layer.describe:
            self._explain(row)

    def _explain(self, row: int | None) -> None:
        self._why.ask(partial(_explained, row))

    def _show_why(self, explained: tuple[str, Figure, Figure, Figure]) -> None:
        sentence, *figures = explained
        self.say(sentence)
        for plot, figure in zip((self.scores, self.distances, self.parts), figures, strict=True):
            plot.draw(figure)


@stage
def _scores(run: Run) -> Figure:
    figure, data, scores = score_figure(run), new_rows(run).data, new_scores(run, shown_plane(run))
    up = scores[:, 1] if pca_fit(run).n_components > 1 else data.row_ids.astype(float) + 1
    new = Points(scores[:, 0], up, "ink", size=10, name="new rows", describe=row_describer(data), hollow=True)
    layers = [*figure.layers, new]
    if data.n_samples <= MOST_NAMED:
        layers.append(Labels(new.x, new.y, [data.row_name(row) for row in range(data.n_samples)]))
    return replace(figure, layers=layers)


@stage
def _distances(run: Run) -> Figure:
    figure = distance_figure("Distances of the new rows", new_distances(run), new_rows(run).data, "")
    # Their row numbers are those of another file, so they take no part in the shared selection.
    layers = [
        replace(layer, colour="ink", hollow=True, row_ids=None) if isinstance(layer, Points) else layer
        for layer in figure.layers
    ]
    return replace(figure, layers=layers)


def _marked(figure: Figure, row: int) -> Figure:
    """With one of the new rows filled in. They are the figure's last points."""
    new = [layer for layer in figure.layers if isinstance(layer, Points)][-1]
    return replace(figure, layers=[Points([new.x[row]], [new.y[row]], "bad", size=11), *figure.layers])


def _explained(row: int | None, run: Run) -> tuple[str, Figure, Figure, Figure]:
    found, new = new_distances(run), new_rows(run)
    row = row if row is not None and row < len(found.t2) else furthest_row(found)
    why = explain_row(run, found, new.data, new.values, row)
    is_off = found.q[row] * found.t2_limits[0] > found.t2[row] * found.q_limits[0]
    parts = parts_figure(run, why, "Q" if is_off else "T²")
    return f"{new_rows_sentence(run)}\n{why.sentence}", _marked(_scores(run), row), _marked(_distances(run), row), parts
