"""Changes to a recipe that must keep several of its parts in step. Each gives recipe paths and their new values."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Column
from eigenlens_engine.core.options import options_of
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.preparation import Marking, Reading
from eigenlens_engine.settings.replicates import Replicates


def forgetting(recipe: Recipe, names: Collection[str]) -> dict[str, object]:
    """Drop every choice that names these columns, and the derived columns of these names."""
    gone = set(names)
    changes: dict[str, object] = {
        "derived": tuple(column for column in recipe.derived if column.name not in gone),
        "roles": tuple(pair for pair in recipe.roles if pair[0] not in gone),
        "preparation.readings": tuple(pair for pair in recipe.preparation.readings if pair[0] not in gone),
        "preparation.filters": tuple(test for test in recipe.preparation.filters if test.column not in gone),
        "preparation.steps": tuple(
            use for use in recipe.preparation.steps if gone.isdisjoint(dict(use.columns).values())
        ),
        "preparation.qc": Marking() if recipe.preparation.qc.column in gone else recipe.preparation.qc,
        "preparation.blanks": Marking() if recipe.preparation.blanks.column in gone else recipe.preparation.blanks,
        "replicates": Replicates() if recipe.replicates.column in gone else recipe.replicates,
        "pca_view.colour": None if recipe.pca_view.colour in gone else recipe.pca_view.colour,
        **dict(_cleared(recipe, gone)),
    }
    return {path: value for path, value in changes.items() if value != recipe.get(path)}


def _cleared(part: Any, gone: set[str], prefix: str = "") -> Iterator[tuple[str, object]]:
    """Each setting that is annotated as naming columns, without these."""
    for option in options_of(part.__class__):
        value = getattr(part, option.field)
        if option.column and isinstance(value, tuple):
            yield prefix + option.field, tuple(name for name in value if name not in gone)
        elif option.column and value in gone:
            yield prefix + option.field, option.default
    for name, inner in vars(part).items():
        if is_dataclass(inner):
            yield from _cleared(inner, gone, f"{prefix}{name}.")


def switching_kind(recipe: Recipe, columns: Sequence[Column]) -> dict[str, object]:
    """Make numbers of these columns if the first is not one, and else categories. Empty if that cannot be done."""
    to_number, source = columns[0].is_categorical, recipe.source
    kinds = dict(source.options.kinds) if source else {}
    numeric = [column.name for column in columns if column.kind == "number"]
    changes: dict[str, object] = {}
    # Only the reader knows how a file writes its numbers, so labels are read again, and again on the way back.
    if to_number and source and source.kind == "table" and not source.sample:
        if labelled := [column.name for column in columns if column.kind in ("category", "text")]:
            changes["source.options.kinds"] = tuple((kinds | dict.fromkeys(labelled, "number")).items())
    elif not to_number and (forced := {name for name in numeric if name in kinds}):
        changes["source.options.kinds"] = tuple((kinds | dict.fromkeys(sorted(forced), "category")).items())
        numeric = [name for name in numeric if name not in forced]
    if numeric:
        reading: Reading = "number" if to_number else "category"
        changes["preparation.readings"] = recipe.preparation.readings_with(numeric, reading)
    return changes


def excluding(recipe: Recipe, row_ids: Ints) -> dict[str, object]:
    # Counting merges many times faster than `union1d`, and this runs on the window's thread.
    counts = np.bincount(np.concatenate([np.array(recipe.excluded_rows, dtype=np.intp), row_ids]))
    return {"excluded_rows": tuple(np.flatnonzero(counts).tolist())}


def restoring(recipe: Recipe, row_ids: Ints) -> dict[str, object]:
    excluded = np.array(recipe.excluded_rows, dtype=np.int64)
    return {"excluded_rows": tuple(excluded[~np.isin(excluded, row_ids)].tolist())}
