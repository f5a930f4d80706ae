"""New rows among the fitted ones, and against their limits."""

from dataclasses import replace

from eigenlens_engine.core.figure import Figure, Labels, Points
from eigenlens_engine.core.figure_rows import row_describer
from eigenlens_engine.figures.distances import MOST_NAMED, distance_figure
from eigenlens_engine.figures.scores import on_map
from eigenlens_engine.methods.pca.figures import component_score_figure
from eigenlens_engine.methods.pca.new_data import new_distances, new_rows, new_rows_sentence, new_scores
from eigenlens_engine.methods.pca.outliers import explain_row, furthest_row, parts_figure
from eigenlens_engine.methods.pca.stages import map_axes
from eigenlens_engine.stages import Run, stage


@stage
def _scores(run: Run) -> Figure:
    figure, data, scores = component_score_figure(run), new_rows(run).data, new_scores(run, map_axes(run))
    new = Points(*on_map(data, scores), "ink", size=10, name="new rows", describe=row_describer(data), hollow=True)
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


def explained_new_row(row: int | None, run: Run) -> tuple[str, Figure, Figure, Figure]:
    found, new = new_distances(run), new_rows(run)
    row = row if row is not None and row < len(found.t2) else furthest_row(found)
    why = explain_row(run, found, new.data, new.values, row)
    is_off = found.q[row] * found.t2_limits[0] > found.t2[row] * found.q_limits[0]
    parts = parts_figure(run, why, "Q" if is_off else "T²")
    return f"{new_rows_sentence(run)}\n{why.sentence}", _marked(_scores(run), row), _marked(_distances(run), row), parts
