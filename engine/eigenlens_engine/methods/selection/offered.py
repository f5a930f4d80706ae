"""The stages from the table to the features that may be picked."""

from dataclasses import dataclass, replace
from functools import partial

from eigenlens_engine.core.dataset import Dataset, Together
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.picking.candidates.coding import MOST_LEVELS, Coding
from eigenlens_engine.picking.candidates.features import Features
from eigenlens_engine.picking.candidates.problem import Problem, fit_problem
from eigenlens_engine.prepare.replicates.keeping import detected, with_selection_group
from eigenlens_engine.prepare.stages import full_table, labelled_rows, table
from eigenlens_engine.settings.texts import PART_COLUMN
from eigenlens_engine.stages import Run, stage
from eigenlens_engine.validate.targets import targets_of

_LET_IN = Fix("Let them compete", (("selection.annotations", True),))
_LEAVE_OUT = Fix("Leave annotations out", (("selection.annotations", False),))


@dataclass(frozen=True, eq=False)
class Coded:
    rows: Rows[Dataset]
    coding: Coding
    features: Features  # of the sample

    @property
    def data(self) -> Dataset:
        return self.rows.sample


@stage
def annotations(run: Run) -> tuple[str, ...]:
    """The categories that compete although they were guessed to be annotations. An id or a group never does."""
    from eigenlens_engine.sources.tables.stacking import FILE_COLUMNS  # late, since it loads polars

    data, settled = with_selection_group(run, table(run)), run.read(lambda recipe: recipe.roles)
    is_corpus = run.read(lambda recipe: recipe.source is not None and recipe.source.kind == "texts")
    # These only tell which file or folder a row was read from.
    others = {*dict(settled), _marker(run), *FILE_COLUMNS, *([PART_COLUMN] if is_corpus else [])}
    names = [
        column.name
        for column in data.columns
        if column.role == "annotation"
        and column.kind == "category"
        and column.name not in others
        and 1 < len(column.labels) <= min(MOST_LEVELS, data.n_samples // 2)
    ]
    groups = {one.name for one in (data.together, detected(run, full_table(run))) if one} if names else set()
    if not (names := [name for name in names if name not in groups]):
        return ()
    if run.read(lambda recipe: recipe.selection.annotations):
        text = f"{counted(len(names), 'category', 'categories')} can be picked too: {listed(names)}."
        run.note(Notice("categories-offered", text, fix=_LEAVE_OUT))
        return tuple(names)
    text = f"{counted(len(names), 'annotation')} left out of the selection: {listed(names)}."
    if not data.features:
        raise DataError(f"There is no feature to pick. {text}", fix=_LET_IN)
    run.note(Notice("annotations-left-out", text, fix=_LET_IN))
    return ()


def note_annotations(run: Run, picked: tuple[str, ...]) -> None:
    offered = annotations(run)
    if names := [f"“{name}”" for name in picked if name in offered]:
        are = "is an annotation, not a measurement" if len(names) == 1 else "are annotations, not measurements"
        run.note(Notice("annotation-picked", f"{listed(names)} {are}.", "warning", _LEAVE_OUT, "headline"))


def offering(run: Run, rows: Rows[Dataset]) -> Rows[Dataset]:
    """The rows with the roles and the replicates that they have in feature selection."""
    offered = rows.map(partial(_offering, annotations(run), with_selection_group(run, table(run)).together))
    offered.tallies.update(rows.tallies)  # only roles change, so the counts still hold
    return offered


def _offering(names: tuple[str, ...], together: Together | None, data: Dataset) -> Dataset:
    if names:
        columns = (replace(column, role="feature") if column.name in names else column for column in data.columns)
        data = replace(data, columns=tuple(columns))
    return data if together in (None, data.together) else data.grouped(together)


def _marker(run: Run) -> str | None:
    """The column that marks each row's source. It could only tell the sources apart."""
    return run.read(lambda recipe: recipe.selection.shift.column)


@stage
def _fitted(run: Run) -> tuple[Coded, Problem]:
    table(run).required_target("Feature selection")
    rows = offering(run, labelled_rows(run))
    targets_of(rows, run.progress).of(rows.sample).checked()
    reader, problem = fit_problem(rows, run.read(lambda recipe: recipe.preparation), run.progress)
    run.note(*reader.coding.notices)
    return Coded(rows, reader.coding, problem.features), problem


def coded(run: Run) -> Coded:
    """The features of the rows that have a target."""
    return _fitted(run)[0]


def every_feature(run: Run) -> Problem:
    return _fitted(run)[1]


def left_out(run: Run) -> tuple[str, ...]:
    return (*run.read(lambda recipe: recipe.selection.forced_out), *filter(None, [_marker(run)]))


@stage
def candidates(run: Run) -> Problem:
    problem = every_feature(run)
    places = problem.features.places
    if names := [name for name in run.read(lambda recipe: recipe.selection.forced_out) if name in places]:
        fix = Fix("Let them back in", (("selection.forced_out", ()),))
        run.note(Notice("forced-out", f"{counted(len(names), 'feature')} forced out: {listed(names)}.", fix=fix))
    if _marker(run) in places:
        run.note(Notice("not-a-candidate", f"“{_marker(run)}” marks the source, so it cannot be picked."))
    return problem.without(left_out(run))
