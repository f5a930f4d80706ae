"""The stages from the source's table to the matrix that the methods work on."""

from dataclasses import dataclass, replace

import numpy as np

from eigenlens_engine.arrays import Floats
from eigenlens_engine.dataset import Column, Dataset
from eigenlens_engine.extract.derived.stages import derived_table
from eigenlens_engine.notices import Notice, counted
from eigenlens_engine.prepare.preparer import Preparer, fit_preparer
from eigenlens_engine.stages import Run, stage


@dataclass(frozen=True, eq=False)
class Prepared:
    data: Dataset  # the same rows as `values`
    values: Floats  # finite, unscaled, with no constant column
    preparer: Preparer

    @property
    def features(self) -> tuple[str, ...]:
        return self.preparer.features

    @property
    def units(self) -> tuple[str, ...]:
        return self.preparer.units


@stage
def full_table(run: Run) -> Dataset:
    """Every row, excluded ones too, with the derived columns and the user's roles."""
    data = derived_table(run)
    chosen = dict(run.read(lambda recipe: recipe.roles))
    if not chosen:
        return data
    has_new_target = "target" in chosen.values()

    def with_role(column: Column) -> Column:
        if column.name in chosen:
            return replace(column, role=chosen[column.name], why="")
        return replace(column, role="annotation") if has_new_target and column.role == "target" else column

    return replace(data, columns=tuple(map(with_role, data.columns)))


@stage
def table(run: Run) -> Dataset:
    """The rows that take part, before any step that learns from the data."""
    data = full_table(run)
    excluded = run.read(lambda recipe: recipe.excluded_rows)
    if not excluded:
        return data
    run.note(Notice("excluded-rows", f"{counted(len(excluded), 'row')} excluded."))
    return data.take(np.flatnonzero(~np.isin(data.row_ids, excluded)))


@stage
def prepared(run: Run) -> Prepared:
    data = table(run)
    preparer = fit_preparer(data, run.read(lambda recipe: recipe.preparation), run.progress)
    run.note(*preparer.notices)
    return Prepared(data, preparer.transform(data), preparer)
