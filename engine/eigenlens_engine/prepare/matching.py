"""Finds the fitted columns in a second table that spells their names in another way."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.notices import Notice, counted, listed

_POSITION = re.compile(r"x?(\d+(?:[.,]\d+)?)([^\W\d].*)?")  # 900, 900.0nm, or X900 as R renames it


def with_fitted_names(data: Dataset, wanted: Sequence[str]) -> Dataset:
    """Renames a column only where it alone can be meant, and says so."""
    spare: dict[str | float, list[str]] = defaultdict(list)
    absent: dict[str | float, list[str]] = defaultdict(list)
    for name in wanted:
        if name not in data.by_name:
            absent[_parts(name)[0]].append(name)
    for name in data.by_name.keys() - set(wanted) if absent else ():
        spare[_parts(name)[0]].append(name)
    renamed = {}
    for key, names in absent.items():
        if len(names) == len(spare[key]) == 1:
            (name,), (found,) = names, spare[key]
            if len({_parts(name)[1], _parts(found)[1] or _folded(data.column(found).unit)} - {""}) < 2:
                renamed[found] = name
    if not renamed:
        return data
    pairs = listed([f"“{found}” as “{name}”" for found, name in renamed.items()], 2)
    notice = Notice("matched-names", f"{counted(len(renamed), 'column')} matched in spite of the spelling: {pairs}.")
    columns = tuple(replace(column, name=renamed.get(column.name, column.name)) for column in data.columns)
    return replace(data, columns=columns, notices=(*data.notices, notice))


def _folded(text: str) -> str:
    return re.sub(r"[\s_()\[\]]", "", text.casefold())


def _parts(name: str) -> tuple[str | float, str]:
    """What identifies the column, and the unit if it is a point of a spectrum."""
    match = _POSITION.fullmatch(folded := _folded(name))
    return (float(match[1].replace(",", ".")), match[2] or "") if match else (folded, "")
