"""The `X` and `y` of the Python functions, as a problem."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset, number_text
from eigenlens_engine.core.errors import DataError, SettingsError
from eigenlens_engine.core.inputs import as_matrix, column_names
from eigenlens_engine.core.notices import Notice, counted, listed
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.methods.selection.remarks import remarks_on
from eigenlens_engine.picking.candidates.coding import fit_coding
from eigenlens_engine.picking.candidates.features import Features, Layout, tamed, taming_factors
from eigenlens_engine.picking.candidates.problem import Problem
from eigenlens_engine.settings.preparation import Preparation
from eigenlens_engine.validate.folds import Target

Task = Literal["classification", "regression"]

_SURE_CLASSES = 10  # up to this many distinct whole numbers are classes without a word
_MOST_GUESSED_CLASSES = 100


@dataclass(frozen=True, eq=False)
class Given:
    problem: Problem
    positions: Ints  # each feature's column in X
    n_columns: int
    new_rows: Ints  # each given row's position in the problem, or -1
    notices: tuple[Notice, ...]

    def notices_with(self, selected: Sequence[int], asked: int) -> tuple[Notice, ...]:
        remarks = remarks_on(self.problem, selected, asked, {}, ())
        return (*self.notices, *(replace(remark, fix=None) for remark in remarks))


def given_problem(X: Any, y: Any, task: Task | None) -> Given:
    if task not in (None, "classification", "regression"):
        raise SettingsError(f"task must be “classification” or “regression”, not “{task}”.")
    notices: list[Notice] = []
    numbers, labelled = _split_kinds(X, notices)
    n_rows, n_columns = len(numbers), numbers.shape[1] + len(labelled)
    target, rows = _target(y, n_rows, task, notices)
    new_rows = np.full(n_rows, -1)
    new_rows[rows] = np.arange(len(rows))
    numbers = numbers if len(rows) == n_rows else numbers[rows]
    if not n_columns:
        raise DataError("X has no columns.")
    names = column_names(X) or tuple(map(str, range(n_columns)))
    if not labelled and _is_clean(numbers):
        features, positions = Features(numbers, names, Layout.plain(n_columns)), np.arange(n_columns)
    else:
        if len(set(names)) < n_columns:
            names = tuple(f"{name} (column {place})" for place, name in enumerate(names))
        coding, features = fit_coding(Rows(_dataset(names, numbers, labelled, rows)), Preparation())
        notices += [replace(notice, fix=None) for notice in coding.notices]
        places = {name: place for place, name in enumerate(names)}
        positions = np.array([places[name] for name in features.names])
    return Given(Problem(features, target), positions, n_columns, new_rows, tuple(notices))


def _is_clean(numbers: Floats) -> bool:
    """Whether the values can be used as they are, which spares the usual case a column object for each feature."""
    least, most = numbers.min(axis=0), numbers.max(axis=0)
    return bool((least < most).all()) and taming_factors(np.maximum(most, -least)) is None


def _split_kinds(X: Any, notices: list[Notice]) -> tuple[Floats, dict[int, tuple[Ints, tuple[str, ...]]]]:
    """The numeric columns, and by position the codes and labels of the others."""
    kinds = {dtype.kind for dtype in set(X.dtypes)} if hasattr(X, "iloc") and X.ndim == 2 else None
    if kinds is None and not hasattr(X, "iloc"):
        try:
            array = np.asarray(X)
        except ValueError as error:
            raise DataError(f"X must be a table of samples by features: {error}") from error
        kinds = {array.dtype.kind} if array.ndim == 2 else None
    if kinds is None or kinds <= set("biufc"):
        return as_matrix(X), {}
    import pandas as pd

    frame = X if hasattr(X, "iloc") else pd.DataFrame(array, columns=column_names(X))
    numeric, labelled, retyped = [], {}, []
    for place, (name, column) in enumerate(frame.items()):
        is_text = column.dtype.kind in "OU" and not isinstance(column.dtype, pd.CategoricalDtype)
        parsed = pd.to_numeric(column, errors="coerce") if is_text else column
        if parsed.dtype.kind in "biuf" and parsed.count() == column.count():
            numeric.append(parsed.to_numpy(dtype=np.float64, na_value=np.nan))
            retyped += [str(name)] if is_text and pd.api.types.is_string_dtype(column.dropna()) else []
        else:
            codes, labels = pd.factorize(column)
            labelled[place] = (codes, tuple(map(str, labels)))
    if retyped:
        text = f"{counted(len(retyped), 'column')} of numbers stored as text read as numbers: {listed(retyped)}."
        notices.append(Notice("numbers-as-text", text))
    return np.array(numeric).reshape(len(numeric), len(frame)).T, labelled


def _dataset(
    names: Sequence[str], numbers: Floats, labelled: dict[int, tuple[Ints, tuple[str, ...]]], rows: Ints
) -> Dataset:
    if np.isinf(numbers).any():
        raise DataError("X has infinite values. Replace them, or leave those rows out.")
    number_slots, code_slots = iter(range(len(names))), iter(range(len(names)))
    columns = tuple(
        Column(name, "category", next(code_slots), labels=labelled[place][1])
        if place in labelled
        else Column(name, "number", next(number_slots))
        for place, name in enumerate(names)
    )
    codes = np.array([codes[rows] for codes, _ in labelled.values()], dtype=np.intp).reshape(len(labelled), len(rows))
    return Dataset("X", columns, numbers, codes.T, rows)


def _target(y: Any, n_rows: int, task: Task | None, notices: list[Notice]) -> tuple[Target, Ints]:
    """The target and the rows that have one. It is matched with X by position, never by a data frame's index."""
    values = np.asarray(y)
    values = values[:, 0] if values.shape == (n_rows, 1) else values
    if values.shape != (n_rows,):
        raise DataError(f"y must hold one value for each of X's {counted(n_rows, 'row')}, not shape {values.shape}.")
    labels: tuple[str, ...] = ()
    if values.dtype.kind not in "biuf":
        import pandas as pd

        is_numeric = pd.api.types.infer_dtype(values) in ("floating", "integer", "mixed-integer-float")
        if is_numeric or task == "regression":
            values = pd.to_numeric(pd.Series(values), errors="coerce").to_numpy(dtype=np.float64, na_value=np.nan)
        else:
            codes, levels = pd.factorize(values, sort=True)
            values, labels = np.where(codes < 0, np.nan, codes), tuple(map(str, levels))
    if np.isinf(values).any():
        raise DataError("y has infinite values. Replace them, or leave those rows out.")
    rows = np.flatnonzero(~np.isnan(values))
    if len(rows) < n_rows:
        notices.append(
            Notice("no-target-value", f"{counted(n_rows - len(rows), 'row')} with no y left out.", "warning")
        )
    values = values[rows]
    levels, codes = np.unique(values, return_inverse=True)
    is_categorical = str(getattr(y, "dtype", "")) == "category"
    if labels or task == "classification" or (task is None and (is_categorical or _are_classes(levels, rows, notices))):
        return Target("y", codes, labels or tuple(number_text(float(level)) for level in levels)).checked(), rows
    target = Target("y", values.astype(np.float64)).checked()
    return replace(target, values=tamed(target.values)), rows


def _are_classes(levels: Floats, rows: Ints, notices: list[Notice]) -> bool:
    if len(levels) <= 2 or (levels % 1 != 0).any():
        return len(levels) <= 2
    if len(levels) <= min(_SURE_CLASSES, len(rows) // 2):
        return True
    is_a_run = levels[0] in (0, 1) and levels[-1] - levels[0] == len(levels) - 1
    are_classes = bool(is_a_run) and len(levels) <= min(_MOST_GUESSED_CLASSES, len(rows) // 4)
    taken, other = ("classes", "regression") if are_classes else ("a quantity", "classification")
    text = f"y holds {len(levels):,} distinct whole numbers and is taken as {taken}; task=“{other}” changes that."
    notices.append(Notice("guessed-task", text))
    return are_classes
