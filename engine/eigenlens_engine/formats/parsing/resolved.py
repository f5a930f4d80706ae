"""A dataset together with how it was read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.settings.reading import ResolvedColumn, ResolvedReading

_GUESSES = ("guessed-role", "doubtful-feature")


@dataclass(frozen=True, eq=False)
class ReadTable(Dataset):
    reading: ResolvedReading = field(default_factory=ResolvedReading)


def resolved(columns: Sequence[Column], reading: Reading) -> ResolvedReading:
    noted = reading.repeated.union(reading.limits, reading.decimals)
    special = tuple(
        ResolvedColumn(
            column.name,
            column.kind,
            column.role,
            column.unit,
            column.coded,
            limit=reading.limits.get(column.name),
            decimal=reading.decimals.get(column.name),
            is_repeated=column.name in reading.repeated,
        )
        for column in columns
        if column.role != "feature" or column.kind != "number" or column.unit or column.name in noted
    )
    return ResolvedReading(reading.options, reading.found, tuple(column.name for column in columns), special)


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
