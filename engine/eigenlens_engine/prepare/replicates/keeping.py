"""Gives a table the replicates that the recipe asks for."""

import numpy as np

from eigenlens_engine.core.dataset import Dataset, Groups, Together
from eigenlens_engine.core.errors import LimitError, SettingsError
from eigenlens_engine.core.notices import Fix, Notice, listed
from eigenlens_engine.prepare.replicates.closeness import close_sets
from eigenlens_engine.prepare.replicates.columns import stated_replicates
from eigenlens_engine.settings.replicates import Replicates
from eigenlens_engine.stages import Run

BY_VALUES = "nearly equal values"
MOST_COMPARED_ROWS = 20_000


def keeping(label: str, replicates: Replicates) -> Fix:
    return Fix(label, (("replicates", replicates),))


_AUTOMATIC = keeping("Detect replicates instead", Replicates())


def with_replicates(run: Run, data: Dataset) -> Dataset:
    chosen = run.read(lambda recipe: recipe.replicates)
    if chosen.by == "column":
        together: Together | None = _by_column(data, chosen.column or "")
    elif chosen.by == "values":
        together = _by_values(run, data)
    else:
        together = detected(run, data) if chosen.by == "auto" else None
    if together is None:
        return data
    if data.by_name.get(together.name) in data.features:
        text = f"“{together.name}” marks the replicates, so it is not a feature."
        run.note(Notice("group-not-feature", text))
    return data.grouped(together)


def with_selection_group(run: Run, data: Dataset) -> Dataset:
    """For feature selection alone: the group of a version-1 project."""
    chosen = run.read(lambda recipe: recipe.replicates)
    return data.grouped(Together(chosen.column)) if chosen.by == "selection" and chosen.column else data


def detected(run: Run, data: Dataset) -> Together | None:
    # The names of pictures and documents number the files of a class.
    if run.read(lambda recipe: recipe.source and recipe.source.kind) != "table":
        return None
    roles = run.read(lambda recipe: recipe.roles)
    return stated_replicates(data, {name for name, role in roles if role == "feature"})


def _is_whole(data: Dataset) -> bool:
    """Not so the sample of a larger file, in which a row's replicates may be absent."""
    return bool(data.row_ids[-1] < data.n_samples)


def _by_column(data: Dataset, name: str) -> Together:
    if name not in data.by_name:
        text = f"{data.name} has no column “{name}”. It has {listed(list(data.by_name), 8)}."
        raise SettingsError(text, fix=_AUTOMATIC)
    column = data.column(name)
    if column.role == "target":
        text = f"“{name}” is the target. Kept together, a class would never be both learnt and tested."
        raise SettingsError(f"{text} Group by the column that names the subject.", fix=_AUTOMATIC)
    codes = data.groups(column).codes
    if _is_whole(data) and np.bincount(codes[codes >= 0], minlength=1).max() < 2:
        text = f"No value of “{name}” repeats, so it keeps no rows together."
        raise SettingsError(f"{text} Group by a column that replicates share, such as the subject.", fix=_AUTOMATIC)
    return Together(name)


def can_compare(data: Dataset) -> bool:
    return data.n_samples <= MOST_COMPARED_ROWS and _is_whole(data)


def _by_values(run: Run, data: Dataset) -> Together:
    if not can_compare(data):
        text = f"Replicates can be found by their values among at most {MOST_COMPARED_ROWS:,} rows."
        raise LimitError(f"{text} Group by a column that names the subject.", fix=_AUTOMATIC)
    if (codes := close_sets(data, run.progress)) is None:
        raise SettingsError("No small sets of rows are far closer to each other than to the rest.", fix=_AUTOMATIC)
    return Together(BY_VALUES, by_row_id=Groups(codes, tuple(f"Set {code + 1}" for code in range(codes.max() + 1))))
