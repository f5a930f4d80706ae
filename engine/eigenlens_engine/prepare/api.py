"""`read_table`, for programs."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Dataset, Kind, Role
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.tables import cells_of
from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.reading import BelowLimit, options_from
from eigenlens_engine.settings.source import Source
from eigenlens_engine.stages import Run

if TYPE_CHECKING:
    import pandas as pd

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class TableColumn:
    name: str
    kind: Kind
    role: Role
    unit: str


class Table:
    """A file as Eigenlens reads it. Nothing is filled in or scaled."""

    def __init__(self, data: Dataset, notices: Iterable[str]) -> None:
        self._data = data
        self.notices = tuple(notices)
        self.features = tuple(column.name for column in data.features)
        self.target = data.target.name if data.target else None
        self.n_samples = data.n_samples
        self.n_features = len(self.features)

    def __repr__(self) -> str:
        return (
            f"<Table {self._data.name}: {self.n_samples} samples, {self.n_features} features, target {self.target!r}>"
        )

    @cached_property
    def columns(self) -> tuple[TableColumn, ...]:
        return tuple(TableColumn(each.name, each.kind, each.role, each.unit) for each in self._data.columns)

    @property
    def X(self) -> Floats:
        """Samples by features, with NaN where a value is missing."""
        return self._data.matrix(self._data.features)

    @property
    def y(self) -> NDArray[Any] | None:
        """The target's numbers or labels, with NaN or None where one is missing. None if there is no target."""
        return np.asarray(cells_of(self._data, self._data.target)) if self._data.target else None

    def to_frame(self) -> "pd.DataFrame":
        """Every column, in the file's order. Dates stay as they are written."""
        import pandas as pd

        data = self._data
        numeric = [column for column in data.columns if column.kind == "number"]
        numbers = pd.DataFrame(data.matrix(numeric), columns=[column.name for column in numeric])
        others = {column.name: cells_of(data, column) for column in data.columns if column.kind != "number"}
        return pd.concat([numbers, pd.DataFrame(others, index=numbers.index)], axis=1)[list(data.by_name)]


def read_table(
    path: PathLike | Iterable[PathLike],
    *,
    target: str | None = None,
    ignore: str | Iterable[str] = (),
    features: str | Iterable[str] = (),
    kinds: Mapping[str, Kind] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    units_row: bool | None = None,
    sheet: str | int | None = None,
    intensity: str | None = None,
    transpose: bool | None = None,
    annotation_rows: int | None = None,
    day_first: bool | None = None,
    missing_marks: str | Iterable[str] = (),
    kept_labels: str | Iterable[str] = (),
    below_limit: BelowLimit = "missing",
    merge_labels: bool = True,
    keep_footer: bool = False,
) -> Table:
    """Read a table file, or stack several, as the window does.

    The keywords are the command line's flags, and None leaves a choice to the reader. `features` names columns to
    use as features besides the guessed ones. Raises `EigenlensError` with the cause if the file cannot be read.
    """
    options = options_from(
        {
            "kinds": kinds and kinds.items(),
            "separator": separator,
            "decimal": decimal,
            "encoding": encoding,
            "header_row": header_row,
            "units_row": units_row,
            "sheet": sheet,
            "intensity": intensity,
            "transpose": transpose,
            "annotation_rows": annotation_rows,
            "day_first": day_first,
            "missing_marks": _texts(missing_marks),
            "kept_labels": _texts(kept_labels),
            "below_limit": below_limit,
            "merge_labels": merge_labels,
            "keep_footer": keep_footer,
        }
    )
    given = [path] if isinstance(path, str | os.PathLike) else path
    paths = tuple(str(Path(each).expanduser().absolute()) for each in given)
    if not paths:
        raise DataError("No file was given to read.")
    roles: dict[str, Role] = dict.fromkeys(_texts(features), "feature")
    roles.update(dict.fromkeys(_texts(ignore), "ignored"))
    if target is not None:
        roles[target] = "target"
    run = Run(Recipe(Source(paths=paths, options=options), roles=tuple(roles.items())))
    data = full_table(run)
    if labelled := next((column for column in data.features if column.kind != "number"), None):
        raise DataError(f"“{labelled.name}” holds text, so it cannot be a feature here. Code it from to_frame().")
    return Table(data, (notice.text for notice in run.notices))


def _texts(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(map(str, given))
