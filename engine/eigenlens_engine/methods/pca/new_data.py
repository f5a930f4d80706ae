"""A second table, placed on the components of the first."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError, EigenlensError
from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.notices import Fix, counted
from eigenlens_engine.core.tables import ResultTable, row_columns
from eigenlens_engine.maths.model_distances import Distances, new_row_distances, q_limits
from eigenlens_engine.maths.sampling import affordable_sample
from eigenlens_engine.methods.pca.outliers import distance_columns, judging_model, outliers
from eigenlens_engine.methods.pca.retention.cellwise import FEWEST_ROWS, held_out_folds
from eigenlens_engine.methods.pca.stages import pca_fit, pca_kept
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.intake import fitted_reading, take_in
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.settings.source import Source
from eigenlens_engine.stages import Run, stage

_REMOVE = Fix("Remove the new rows", (("pca.new_data", None),))
_AMPLE_ROWS_A_FEATURE = 100


@dataclass(frozen=True, eq=False)
class NewRows:
    data: Dataset
    values: Floats  # prepared as the fitted rows were


def has_new_rows(run: Run) -> bool:
    return run.read(lambda recipe: recipe.pca.new_data is not None)


@stage
def _new_table(run: Run, source: Source, needed: tuple[str, ...]) -> Dataset:
    derived = run.read(lambda recipe: recipe.derived)
    return take_in(source, fitted_reading(run), needed, derived, run.progress)


@stage
def new_rows(run: Run) -> NewRows:
    """Prepared with what was learnt from the fitted rows, and nothing from these."""
    preparer, features = prepared(run).preparer, chosen_features(run).features
    if (source := run.read(lambda recipe: recipe.pca.new_data)) is None:
        raise DataError("Open a second table with the same columns, to see where its rows fall on these components.")
    try:
        data = _new_table(run, source, preparer.columns)
        values = preparer.transform(data, run.progress)
    except EigenlensError as error:
        raise DataError(f"The new rows cannot be projected. {error}", fix=_REMOVE) from error
    if features != preparer.features:
        places = {name: place for place, name in enumerate(preparer.features)}
        values = values[:, [places[name] for name in features]]
    return NewRows(data, values)


def new_scores(run: Run, which: tuple[int, ...]) -> Floats:
    return pca_fit(run).transform(new_rows(run).values, list(which), run.progress)


@stage
def new_distances(run: Run) -> Distances:
    return new_row_distances(judging_model(run), new_rows(run).values, new_q_limits(run), run.progress)


def new_q_limits(run: Run) -> tuple[float, ...]:
    """Fitted rows lie closer to the model than new ones do, above all in wide data, so held-out rows set the limit."""
    model, values, fitted = judging_model(run), chosen_features(run).values, outliers(run)
    n_rows, n_columns = values.shape
    if not FEWEST_ROWS <= n_rows < _AMPLE_ROWS_A_FEATURE * n_columns or not (fitted.q.any() or n_rows <= n_columns):
        return fitted.q_limits
    folds = held_out_folds(model.scaled(affordable_sample(values)), model.n_components, run.progress)
    return q_limits(np.concatenate([((rows - rows @ axes.T @ axes) ** 2).sum(axis=1) for _, rows, axes in folds]))


def new_rows_sentence(run: Run) -> str:
    found = new_distances(run)
    beyond = int(found.beyond(0.99).sum())
    return (
        f"{counted(len(found.t2), 'row')} of {new_rows(run).data.name} projected; "
        f"{beyond:,} {'lies' if beyond == 1 else 'lie'} beyond a 99% limit for new rows."
    )


def new_rows_table(run: Run) -> ResultTable:
    count = pca_kept(run).n_components
    scores = zip(component_names(count), new_scores(run, tuple(range(count))).T, strict=True)
    return ResultTable("New rows", [*row_columns(new_rows(run).data), *scores, *distance_columns(new_distances(run))])
