"""Adding derived columns to a dataset, and the ready-made ones."""

from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import count
from typing import Literal

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.errors import LimitError, SettingsError
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.settings.derived import DerivedColumn
from eigenlens_engine.sources.derived.formula import evaluate, names_in, quoted

Combination = Literal["polar", "ratio", "product"]


class DerivationError(SettingsError):
    def __init__(self, column: str, cause: str) -> None:
        super().__init__(f"“{column}” cannot be derived. {cause}")
        self.column = column


def derived_values(
    data: Dataset, derived: Sequence[DerivedColumn], progress: Progress = silent
) -> tuple[dict[str, Floats], list[Notice]]:
    """Each column's values by name, with NaN where the formula has no finite result."""
    made: dict[str, Floats] = {}
    notices = []
    for done, column in enumerate(derived):
        progress(done / len(derived), "Deriving columns")
        if column.name in data.by_name or column.name in made:
            raise DerivationError(column.name, "A column of that name exists already.")
        try:
            values = evaluate(column.formula, data, made)
        except (SettingsError, LimitError) as error:
            raise DerivationError(column.name, str(error)) from None
        undefined = ~np.isfinite(values)
        values[undefined] = np.nan
        # Where an input is missing, a missing result needs no explaining.
        for name in names_in(column.formula) if undefined.any() else ():
            if name in made or name in data.by_name:
                undefined &= ~np.isnan(made[name] if name in made else data.values(data.by_name[name]))
        if undefined.any():
            rows = counted(int(undefined.sum()), data.row_noun)
            text = f"“{column.name}” is missing in {rows} where its formula has no result, as in a division by 0."
            notices.append(Notice("undefined-values", text, "warning"))
        made[column.name] = values
    return made, notices


def with_derived(data: Dataset, derived: Sequence[DerivedColumn], progress: Progress = silent) -> Dataset:
    """`data` with these columns as further features."""
    if not derived:
        return data
    made, notices = derived_values(data, derived, progress)
    first = data.numbers.shape[1]
    numbers = np.empty_like(data.numbers, shape=(data.n_samples, first + len(made)))
    numbers[:, :first] = data.numbers
    numbers[:, first:] = np.column_stack(list(made.values()))
    columns = [Column(column.name, "number", slot, unit=column.unit) for slot, column in enumerate(derived, first)]
    return replace(data, columns=(*data.columns, *columns), numbers=numbers, notices=(*data.notices, *notices))


def combined(how: Combination, x: Column, y: Column, taken: Container[str]) -> tuple[DerivedColumn, ...]:
    """The ready-made columns of two others, under names that are not `taken`."""
    a, b = quoted(x.name), quoted(y.name)
    is_shared, has_both = x.unit == y.unit, bool(x.unit and y.unit)
    if how == "polar":
        made = [("r", f"hypot({a}, {b})", x.unit if is_shared else ""), ("φ", f"atan2({b}, {a})", "rad")]
    elif how == "ratio":
        unit = f"({x.unit})/({y.unit})" if has_both and not is_shared else ""
        made = [(f"{x.name} / {y.name}", f"{a} / {b}", unit)]
    else:
        made = [(f"{x.name} × {y.name}", f"{a} * {b}", f"{x.unit}·{y.unit}" if has_both else "")]
    return tuple(DerivedColumn(free_name(name, taken), formula, unit) for name, formula, unit in made)


def free_name(name: str, taken: Container[str]) -> str:
    candidates = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def with_dependants(derived: Sequence[DerivedColumn], name: str) -> list[str]:
    """This derived column, and those that cannot be computed without it."""
    names = [name]
    for column in derived:
        if column.name != name and set(names_in(column.formula)) & set(names):
            names.append(column.name)
    return names
