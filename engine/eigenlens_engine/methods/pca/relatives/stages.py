"""The solution of the chosen method, and what is laid over it without taking part."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.errors import DataError, SettingsError
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.methods.pca.relatives.categories import Question, categories_solution
from eigenlens_engine.methods.pca.relatives.counts import counts_solution
from eigenlens_engine.methods.pca.relatives.factors import factors_solution
from eigenlens_engine.methods.pca.relatives.solution import Solution
from eigenlens_engine.methods.pca.shares import RowQuality, share
from eigenlens_engine.prepare.one_hot import MOST_LEVELS
from eigenlens_engine.prepare.stages import RowState, full_table, row_states
from eigenlens_engine.settings.pca import METHODS
from eigenlens_engine.sources.loading import note_sample_only, source_table
from eigenlens_engine.stages import Run, stage

_SOLVERS = {"ca": counts_solution, "mca": categories_solution, "famd": categories_solution, "factor": factors_solution}


@dataclass(frozen=True, eq=False)
class Item:
    """A supplementary column, or one of its categories."""

    name: str
    kind: str  # "category" and "counts" have a place on the map; a "number" has correlations
    values: Floats


@stage
def solution(run: Run) -> Solution:
    if (method := run.read(lambda recipe: recipe.pca.method)) == "pca":
        raise SettingsError("This is a result of CA, MCA, FAMD or factor analysis, and the chosen method is PCA.")
    note_sample_only(run, METHODS[method])
    return _SOLVERS[method](run)


def solution_row_quality(found: Solution) -> RowQuality:
    if (fit := found.inertia) is None:
        raise DataError("Factors have no cos² or contributions of rows, since their scores are only estimated.")
    count = found.reading.n_kept
    squares = fit.scores[:, :count] ** 2
    cos2 = np.minimum(share(squares, fit.row_squares[:, None]), 1)
    return RowQuality(cos2, 100 * fit.masses[:, None] * squares / fit.eigenvalues[:count])


@stage
def supplementary_rows(run: Run) -> tuple[Dataset, Floats] | None:
    """The excluded rows, placed by the fit of the others."""
    rows = full_table(run).take(np.flatnonzero(row_states(run) == RowState.EXCLUDED))
    if not rows.n_samples:
        return None
    try:
        scores = solution(run).place(rows)
    except DataError as error:
        run.note(Notice("excluded-not-placed", f"The excluded rows cannot be placed. {error}"))
        return None
    if n_lost := int(np.isnan(scores[:, 0]).sum()):
        text = f"No place for {counted(n_lost, 'excluded row')} with no counts, or with missing or negative ones."
        run.note(Notice("excluded-not-placed", text))
    return rows, scores


def supplementary_columns(run: Run) -> list[Column]:
    """The target and the annotations, and the numbers that MCA cannot take."""
    found, is_mca = solution(run), run.read(lambda recipe: recipe.pca.method == "mca")
    roles = ("target", "annotation", "feature") if is_mca else ("target", "annotation")
    return [column for column in found.data.columns if column.role in roles and column.name not in found.columns]


@stage
def supplementary_items(run: Run) -> tuple[Item, ...]:
    found, method = solution(run), run.read(lambda recipe: recipe.pca.method)
    data, scores = found.data, found.scores
    masses = found.inertia.masses if found.inertia else np.ones(len(scores))
    # In CA and MCA a column lies beyond the centre of its rows, by this factor.
    stretch = found.eigenvalues[: scores.shape[1]] ** (-0.5 if method in ("ca", "mca") else 0)
    own, items = source_table(run).by_name, []
    for column in supplementary_columns(run):
        run.progress(None, "Placing the supplementary columns")
        values = data.values(column)
        if column.kind == "category" or column.coded:
            if 2 <= len((question := Question.of(data, column)).answers) <= min(MOST_LEVELS, len(scores) - 1):
                weights = question.indicators(data).T * masses
                # A class of sites is a merged row, not a column.
                centres = weights @ scores / weights.sum(axis=1, keepdims=True) * (stretch if method == "mca" else 1)
                items += [Item(title, "category", at) for title, at in zip(question.titles, centres, strict=True)]
        elif column.kind == "number" and len(np.unique(values[~np.isnan(values)])) > 1:
            if method == "ca" and column.name in own and (values >= 0).all() and (values == values.round()).all():
                items.append(Item(column.name, "counts", values @ scores / values.sum() * stretch))
            else:
                items.append(Item(column.name, "number", _correlations(values, scores, masses)))
    return tuple(items)


def _correlations(values: Floats, scores: Floats, masses: Floats) -> Floats:
    known = ~np.isnan(values)
    both = np.column_stack([values, scores])[known]
    both = (both - np.average(both, axis=0, weights=masses[known])) * np.sqrt(masses[known, None])
    lengths = np.linalg.norm(both, axis=0)
    return share(both[:, 0] @ both[:, 1:], lengths[0] * lengths[1:]).clip(-1, 1)
