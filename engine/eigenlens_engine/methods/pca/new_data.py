"""A second table, placed on the components of the first."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError, EigenlensError, ReadError
from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.core.tables import ResultTable, row_columns
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.maths.model_distances import Distances, new_row_distances, q_limits
from eigenlens_engine.maths.sampling import affordable_sample
from eigenlens_engine.methods.pca.outliers import distance_columns, judging_model, outliers
from eigenlens_engine.methods.pca.retention.cellwise import FEWEST_ROWS, held_out_folds
from eigenlens_engine.methods.pca.stages import pca_fit, pca_kept
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.matching import with_fitted_names
from eigenlens_engine.prepare.stages import full_table, prepared
from eigenlens_engine.sources.derived.columns import with_derived
from eigenlens_engine.sources.tables.table import read_any_table
from eigenlens_engine.stages import Run, source_stage, stage

_REMOVE = Fix("Remove the new rows", (("pca.new_data", None),))
_AMPLE_ROWS_A_FEATURE = 100


@dataclass(frozen=True, eq=False)
class NewRows:
    data: Dataset
    values: Floats  # prepared as the fitted rows were


def has_new_rows(run: Run) -> bool:
    return run.read(lambda recipe: recipe.pca.new_data is not None)


@source_stage
def _new_table(run: Run, transpose: bool | None) -> Dataset:
    source = run.read(lambda recipe: recipe.pca.new_data)
    if source is None:
        raise DataError("Open a second table with the same columns, to see where its rows fall on these components.")
    if transpose is not None:
        source = replace(source, options=replace(source.options, transpose=transpose))
    # A single row is too little to analyse, but enough to project.
    data = read_any_table(source, Reading(source.title, source.options, run.progress))
    # Its columns are found by name, so what the reader guessed about their roles is of no consequence.
    kept = [notice for notice in data.notices if notice.code not in ("guessed-role", "doubtful-feature")]
    return replace(data, notices=tuple(Notice(n.code, f"{data.name}: {n.text}", n.level) for n in kept))


def _right_way_round(run: Run, names: Sequence[str]) -> Dataset:
    """A few samples give the reader little to tell rows from columns by, but the fitted names settle it."""
    guessed = _new_table(run, None)
    for transpose in (None, True, False):
        with suppress(ReadError):
            data = with_fitted_names(_new_table(run, transpose), names)
            if any(name in data.by_name for name in names):
                return data
    return guessed


@stage
def new_rows(run: Run) -> NewRows:
    """Prepared with what was learnt from the fitted rows, and nothing from these."""
    preparer, features, fitted = prepared(run).preparer, chosen_features(run).features, full_table(run)
    derived = run.read(lambda recipe: recipe.derived)
    try:
        data = _right_way_round(run, preparer.columns)
        run.note(*data.notices)
        data = with_derived(data, [column for column in derived if column.name not in data.by_name], run.progress)
        values = preparer.transform(data, run.progress)
    except EigenlensError as error:
        if not has_new_rows(run):
            raise
        raise DataError(f"The new rows cannot be projected. {error}", fix=_REMOVE) from error
    if gaps := int(np.isnan(data.matrix([data.column(name) for name in preparer.inputs])).sum()):
        text = f"{data.name}: {counted(gaps, 'missing value')} filled in from the fitted rows."
        run.note(Notice("new-missing-filled", text, "warning"))
    if unused := [column.name for column in data.features if column.name not in fitted.by_name]:
        text = f"{data.name}: {counted(len(unused), 'column')} not in the fitted table, and not used: {listed(unused)}."
        run.note(Notice("new-columns-unused", text))
    roles = tuple(replace(column, role=fitted.by_name.get(column.name, column).role) for column in data.columns)
    if features != preparer.features:
        places = {name: place for place, name in enumerate(preparer.features)}
        values = values[:, [places[name] for name in features]]
    return NewRows(replace(data, columns=roles), values)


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
