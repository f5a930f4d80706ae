"""A dataset together with how it was read."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.settings.reading import ResolvedColumn, ResolvedReading

_GUESSES = ("guessed-role", "doubtful-feature")


@dataclass(frozen=True, eq=False)
class ReadTable(Dataset):
    reading: ResolvedReading = field(default_factory=ResolvedReading)


def resolved(columns: Iterable[Column], reading: Reading) -> ResolvedReading:
    names, special = [], []
    for column in columns:
        names.append(name := column.name)
        limit, decimal, is_repeated = reading.limits.get(name), reading.decimals.get(name), name in reading.repeated
        if column.role != "feature" or column.is_categorical or column.unit or limit or decimal or is_repeated:
            described = column.kind, column.role, column.unit, column.coded
            special.append(ResolvedColumn(name, *described, (), limit, decimal, is_repeated))
    return ResolvedReading(reading.options, reading.found, tuple(names), tuple(special))


def with_roles_of(data: Dataset, first: ResolvedReading) -> Dataset:
    """What was guessed about the roles is then of no consequence, and neither are its notices."""
    known = dict.fromkeys(first.names, ResolvedColumn("")) | first.special
    columns = tuple(
        replace(column, role=own.role, coded=own.coded and column.kind == "number")
        if (own := known.get(column.name)) and (own.role, own.coded) != (column.role, column.coded)
        else column
        for column in data.columns
    )
    return replace(data, columns=columns, notices=tuple(each for each in data.notices if each.code not in _GUESSES))
