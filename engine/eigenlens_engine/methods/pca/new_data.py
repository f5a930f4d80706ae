"""A second table, placed on the components of the first."""

from eigenlens_engine.components import pca_fit, pca_kept
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import DataError, EigenlensError
from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.notices import Fix, counted
from eigenlens_engine.core.tables import ResultTable, row_columns
from eigenlens_engine.maths.model_distances import Distances, new_row_distances
from eigenlens_engine.methods.pca.limits import new_row_limits
from eigenlens_engine.methods.pca.outliers import distance_columns, judging_model
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.intake import read_alike
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.stages import Run, stage

_REMOVE = Fix("Remove the new rows", (("pca.new_data", None),))


def has_new_rows(run: Run) -> bool:
    return run.read(lambda recipe: recipe.pca.new_data is not None)


@stage
def new_rows(run: Run) -> Block:
    """Prepared with what was learnt from the fitted rows, and nothing from these."""
    preparer = prepared(run).preparer.only(chosen_features(run).features)
    if (source := run.read(lambda recipe: recipe.pca.new_data)) is None:
        raise DataError("Open a second table with the same columns, to see where its rows fall on these components.")
    try:
        return preparer.apply(read_alike(run, source, preparer.columns), run.progress)
    except EigenlensError as error:
        raise DataError(f"The new rows cannot be projected. {error}", fix=_REMOVE) from error


def new_scores(run: Run, which: tuple[int, ...]) -> Floats:
    return pca_fit(run).transform(new_rows(run).values, list(which), run.progress)


@stage
def new_distances(run: Run) -> Distances:
    of_t2, of_q = new_row_limits(run)
    return new_row_distances(judging_model(run), new_rows(run).values, of_q, run.progress, of_t2)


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
    described = row_columns(new_rows(run).data, with_labels=True)
    return ResultTable("New rows", [*described, *scores, *distance_columns(new_distances(run))])
