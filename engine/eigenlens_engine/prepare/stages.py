"""The stages from the source's table to the matrix that the methods work on."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset, Together
from eigenlens_engine.core.errors import DataError, SettingsError
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.edits import forgetting
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.preparer import Preparer, fit_and_rescale
from eigenlens_engine.prepare.replicates.keeping import with_replicates
from eigenlens_engine.prepare.rows import complete_rows, passing_rows
from eigenlens_engine.settings.preparation import Preparation
from eigenlens_engine.sources.derived.stages import derived_rows, derived_table
from eigenlens_engine.sources.loading import is_streamed
from eigenlens_engine.stages import Run, stage

MOST_CLASS_CODES = 20
_RESTORE = Fix("Restore", (("excluded_rows", ()),))
_FILL = Fix("Fill instead", (("preparation.missing", "mean"),))


class RowState(IntEnum):
    USED = 0
    EXCLUDED = 1
    FILTERED = 2
    INCOMPLETE = 3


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
    roles = dict(run.read(lambda recipe: recipe.roles))
    readings = dict(run.read(lambda recipe: recipe.preparation.readings))
    kinds = run.read(lambda recipe: recipe.source.options.kinds if recipe.source else ())
    if not roles and not readings and not kinds:
        return with_replicates(run, data)
    _require_columns(run, data, [*roles, *readings])
    # A column that the reader was told holds numbers is not then taken for class codes.
    readings = {**{name: "number" for name, kind in kinds if kind == "number"}, **readings}
    has_new_target = "target" in roles.values()

    def as_chosen(column: Column) -> Column:
        if column.name in roles:
            role = roles[column.name]
            # Whoever makes a feature of guessed class codes wants the numbers.
            column = replace(column, role=role, why="", coded=column.coded and role != "feature")
            if column.role == "target" and column.name not in readings and _holds_class_codes(data, column):
                run.note(_class_codes_notice(run, column))
                column = replace(column, coded=True)
        elif has_new_target and column.role == "target":
            column = replace(column, role="annotation", why="")
        if column.name in readings and column.kind == "number":
            column = replace(column, coded=readings[column.name] == "category")
        return column

    decided = {*roles, *([data.target.name] if has_new_target and data.target else [])}

    def is_overruled_guess(notice: Notice) -> bool:
        return bool(notice.fix and notice.fix.roles and all(name in decided for name, _ in notice.fix.roles))

    run.retract(is_overruled_guess)
    notices = tuple(notice for notice in data.notices if not is_overruled_guess(notice))
    return with_replicates(run, replace(data, columns=tuple(map(as_chosen, data.columns)), notices=notices))


def _require_columns(run: Run, data: Dataset, names: list[str]) -> None:
    if unknown := list(dict.fromkeys(name for name in names if name not in data.by_name)):
        changes = run.read(lambda recipe: forgetting(recipe, unknown))
        raise SettingsError(
            f"{data.name} has no column {listed([f'“{name}”' for name in unknown])}. "
            f"It has {listed(list(data.by_name), 8)}.",
            fix=Fix("Forget it" if len(unknown) == 1 else "Forget them", tuple(changes.items())),
        )


def _holds_class_codes(data: Dataset, column: Column) -> bool:
    if column.kind != "number":
        return False
    values = data.values(column)
    values = values[~np.isnan(values)]
    return bool(np.all(values == np.round(values))) and len(np.unique(values)) <= min(MOST_CLASS_CODES, len(values) / 2)


def _class_codes_notice(run: Run, column: Column) -> Notice:
    readings = run.read(lambda recipe: recipe.preparation.readings_with([column.name], "number"))
    text = f"The target “{column.name}” holds a few whole numbers, which are taken as classes (see --kind)."
    return Notice("coded-target", text, fix=Fix("Take as numbers", (("preparation.readings", readings),)))


@stage
def row_states(run: Run) -> Ints:
    """A `RowState` for each row of the full table."""
    data = full_table(run)
    states = np.zeros(data.n_samples, dtype=np.int8)
    if excluded := run.read(lambda recipe: recipe.excluded_rows):
        states[np.isin(data.row_ids, excluded)] = RowState.EXCLUDED
        run.note(
            Notice("excluded-rows", f"{counted(int(np.count_nonzero(states)), data.row_noun)} excluded.", fix=_RESTORE)
        )
    filters = run.read(lambda recipe: recipe.preparation.filters)
    for row_filter in filters:
        removal = Fix("Remove the filter", (("preparation.filters", tuple(f for f in filters if f != row_filter)),))
        try:
            failing = ~passing_rows(data, row_filter) & (states == RowState.USED)
        except SettingsError as error:
            raise SettingsError(f"The filter “{row_filter}” cannot be used. {error}", fix=removal) from None
        states[failing] = RowState.FILTERED
        text = f"The filter “{row_filter}” leaves out {counted(int(failing.sum()), data.row_noun)}."
        run.note(Notice("filtered-rows", text, fix=removal))
    if run.read(lambda recipe: recipe.preparation.missing == "drop-rows"):
        percent = run.read(lambda recipe: recipe.preparation.most_missing_percent)
        used = np.flatnonzero(states == RowState.USED)
        remaining = data if len(used) == data.n_samples else data.take(used)
        incomplete = used[~complete_rows(remaining, Preparation(most_missing_percent=percent))]
        states[incomplete] = RowState.INCOMPLETE
        if len(incomplete):
            text = f"{counted(len(incomplete), data.row_noun)} with missing values left out, of {len(used):,}."
            run.note(Notice("incomplete-rows", text, "warning", _FILL))
    return states


@stage
def table(run: Run) -> Dataset:
    """The rows that take part, before any step that learns from the data."""
    data = full_table(run)
    used = np.flatnonzero(row_states(run) == RowState.USED)
    if len(used) == data.n_samples:
        return data
    if len(used) < 2:
        causes = [notice for notice in run.notices if notice.code.endswith("-rows") and notice.fix]
        told = " ".join(notice.text for notice in causes)
        raise DataError(f"Fewer than two rows are left. {told}", fix=causes[-1].fix)
    return data.take(used)


@stage
def prepared(run: Run) -> Prepared:
    if is_streamed(run):
        from eigenlens_engine.prepare.streamed.preparation import whole_prepared

        return whole_prepared(run)
    data = table(run)
    preparer, rescaled = fit_and_rescale(data, run.read(lambda recipe: recipe.preparation), run.progress)
    run.note(*preparer.notices)
    return Prepared(data, preparer.assembled(rescaled, data), preparer)


def full_rows(run: Run) -> Rows[Dataset]:
    """All rows, of which `full_table` is the sample."""
    data = full_table(run)
    return derived_rows(run).map(partial(_with_roles, data.columns, data.together), data)


def _with_roles(columns: tuple[Column, ...], together: Together | None, chunk: Dataset) -> Dataset:
    pairs = zip(columns, chunk.columns, strict=True)
    columns = tuple(own if own.kind == "number" else replace(own, labels=read.labels) for own, read in pairs)
    return replace(chunk, columns=columns, together=together)


def table_rows(run: Run) -> Rows[Dataset]:
    """The rows that take part, of which `table` is the sample."""
    if not is_streamed(run):
        return Rows(table(run))
    from eigenlens_engine.prepare.streamed.census import census

    found = census(run, False)
    return replace(full_rows(run).map(lambda data: found.sieve.sifted(data)[0], table(run)), known_count=found.n_rows)


@stage
def labelled_rows(run: Run) -> Rows[Dataset]:
    """Those of them that have a target."""
    rows, name = table_rows(run), table(run).required_target("This").name
    labelled = rows.where(partial(_has_value, name))
    n_rows, n_kept = rows.sum(partial(_count_values, name), run.progress, "Counting all rows")
    if n_kept < n_rows:
        run.note(Notice("no-target-value", f"{counted(n_rows - n_kept, 'row')} with no “{name}” left out.", "warning"))
    return replace(labelled, known_count=n_kept)


def _has_value(name: str, data: Dataset) -> Bools:
    return ~np.isnan(data.values(data.column(name)))


def _count_values(name: str, data: Dataset) -> tuple[int, int]:
    return data.n_samples, int(_has_value(name, data).sum())


def prepared_rows(run: Run) -> Rows[Block]:
    """The rows that take part, prepared. `prepared` is their sample."""
    table = prepared(run)
    return table_rows(run).map(table.preparer.apply, Block(table.data, table.values, table.features, table.units))
