"""What each of PCA's relatives gives, in one form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import LimitError, SettingsError
from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.notices import Fix, Notice, counted
from eigenlens_engine.edits import excluding
from eigenlens_engine.figures.meaning import Reading
from eigenlens_engine.maths.correspondence import Inertia
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.stages import Run

_USUALLY_KEPT = 5
_LEAST_DEPTH = 50
_MOST_CELLS = 100_000_000
_MOST_ON_THE_SHORT_SIDE = 4000


@dataclass(frozen=True, eq=False)
class Solution:
    data: Dataset
    columns: frozenset[str]  # those that took part
    reading: Reading
    eigenvalues: Floats
    scores: Floats
    points: Floats  # where each feature lies on the map, or its arrow ends
    is_point: Bools  # which features have a place among the rows, as categories do
    place: Callable[[Dataset], Floats]  # the scores of other rows; NaN where one has none
    inertia: Inertia | None = None  # not of factors


def asked_count(run: Run, most: int, noun: str) -> int | None:
    """None if the user has left the choice open."""
    asked = run.read(lambda recipe: recipe.pca.n_components)
    if not isinstance(asked, int):
        return asked and most
    if asked < 1:
        raise SettingsError(f"Keep at least one {noun}, not {asked}.")
    if asked > most:
        run.note(Notice("fewer-components", f"This data allows only {counted(most, noun)}; {asked:,} were asked for."))
    return min(asked, most)


def depth(recipe: Recipe) -> int:
    """How many dimensions to compute."""
    asked = recipe.pca.n_components
    return _MOST_ON_THE_SHORT_SIDE if asked == "all" else max(asked or 0, _LEAST_DEPTH)


def check_size(n_rows: int, n_columns: int, noun: str) -> None:
    if n_rows * n_columns > _MOST_CELLS or min(n_rows, n_columns) > _MOST_ON_THE_SHORT_SIDE:
        raise LimitError(
            f"{n_rows:,} rows of {n_columns:,} {noun} are too many: the limits are {_MOST_CELLS:,} cells, and "
            f"{_MOST_ON_THE_SHORT_SIDE:,} on the shorter side. Filter the rows, or leave out some features."
        )


def exclusion(run: Run, rows: Dataset) -> Fix:
    changes = run.read(lambda recipe: tuple(excluding(recipe, rows.row_ids).items()))
    return Fix(f"Exclude {counted(rows.n_samples, 'row')}", changes)


def inertia_reading(run: Run, fit: Inertia, features: Sequence[str], prefix: str) -> Reading:
    count = fit.axes.shape[1]
    return Reading(
        features,
        component_names(count, prefix),
        fit.eigenvalues[:count] / fit.eigenvalues.sum(),
        asked_count(run, len(fit.eigenvalues), "dimension") or min(count, _USUALLY_KEPT),
        fit.axes,
        fit.correlations,
        100 * fit.axes**2,
        noun="Dimension",
    )


def column_coordinates(fit: Inertia) -> Floats:
    """The principal coordinates of the columns of CA, and of the categories of MCA."""
    masses = fit.recoding.centre / fit.recoding.centre.sum()
    return fit.axes * np.sqrt(fit.eigenvalues[: fit.axes.shape[1]] / masses[:, None])
