"""The roles as they stand while the rules go over them, and the notices that the rules give."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Column, Dataset, Role
from eigenlens_engine.core.notices import Fix, Notice, listed

# What the layout knows of a column, given as its `why` before the guess.
ROW_NAMES = "it comes first and has no name"
UNNAMED = "it has no name and is mostly empty"
ON_TOP = "the file keeps it apart from the measurements"

MOST_CODES = 12
MOST_CLASSES = 60
MOST_CODED_COLUMNS = 4  # more, and small whole numbers are simply how this table measures
FEWEST_RUNNING = 8  # fewer rows count up by chance
NARROW = 1000  # columns; in a wider table, a heading alone is not looked into
_PROBED_ROWS = 128


class Guess:
    def __init__(self, data: Dataset, is_old: bool) -> None:
        self.data, self.is_old = data, is_old
        self.notices: list[Notice] = []
        self.columns = {
            column.name: column if column.kind == "number" else replace(column, role="annotation", why="")
            for column in data.columns
        }
        # A few rows rule out most columns at once, so that only the rest are looked at in full.
        probe = data.numbers[:: max(data.n_samples // _PROBED_ROWS, 1)]
        slots = np.flatnonzero(np.nansum(probe[:3] % 1, axis=0) == 0)
        probe = np.sort(probe[:, slots], axis=0)
        is_blank, steps = np.isnan(probe).sum(axis=0) == len(probe), (probe[1:] > probe[:-1]).sum(axis=0)
        signs = np.zeros((4, data.numbers.shape[1]), dtype=bool)
        is_whole = (np.isnan(probe) | (probe == np.round(probe))).all(axis=0) & ~is_blank
        signs[:, slots] = is_blank, is_whole, steps < MOST_CODES, steps == len(probe) - 1
        # As lists, since a wide table asks them column by column. The last two hold only for whole numbers.
        self.is_blank, self.is_whole, self.has_few_values, self.has_no_repeats = signs.tolist()
        self._whole = [column.name for column in data.columns if column.kind == "number" and self.is_whole[column.slot]]

    @property
    def features(self) -> list[Column]:
        return [column for column in self.columns.values() if column.role == "feature"]

    @property
    def has_target(self) -> bool:
        return any(column.role == "target" for column in self.columns.values())

    def whole_features(self) -> list[Column]:
        return [self.columns[name] for name in self._whole if self.columns[name].role == "feature"]

    def codes(self, column: Column, most: int, repeats: float = 1.5) -> str:
        """The column's few whole values, listed; empty if it is not of that kind."""
        values = self.data.values(column)
        levels = levels_in(values)
        if not 2 <= len(levels) <= min(most, np.sum(~np.isnan(values)) / repeats) or np.any(levels != np.round(levels)):
            return ""
        return listed([f"{level:g}" for level in levels], 4)

    def give(self, column: Column, role: Role, why: str, coded: bool = False) -> None:
        self.columns[column.name] = replace(column, role=role, why=why, coded=coded)

    def take_out(self, columns: list[Column], role: Role, reason: str, coded: bool = False) -> None:
        if len(columns) >= len(self.features):
            self.doubt(columns, role, reason)
            return
        for column in columns:
            self.give(column, role, f"it {reason}" if len(columns) == 1 else f"it and others {reason}", coded)
        names = names_of(columns)
        became = {"target": "the target", "id": "an id"}.get(role, "an annotation")
        outcome = "they are annotations, not features" if names[1:] else f"it is {became}, not a feature"
        fix = Fix("Use as features" if names[1:] else "Use as a feature", roles=all_as(names, "feature"))
        text = f"{_quoted(names)} {reason}, so {outcome}. To change that, use the Data tab or --feature."
        self.notices.append(Notice("guessed-role", text, fix=fix))

    def doubt(self, columns: list[Column], role: Role, reason: str) -> None:
        names = names_of(columns)
        flag = "--target" if role == "target" else "--ignore"
        subject = "they are features" if names[1:] else "it is a feature"
        text = f"{_quoted(names)} {reason}, yet {subject}. To change that, use the Data tab or {flag}."
        fix = Fix("Make it the target" if role == "target" else "Leave out of the features", roles=all_as(names, role))
        self.notices.append(Notice("doubtful-feature", text, "warning", fix))


def names_of(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns]


def _quoted(names: Sequence[str]) -> str:
    return listed([f"“{name}”" for name in names])


def all_as(names: Sequence[str], role: Role) -> tuple[tuple[str, Role], ...]:
    return tuple((name, role) for name in names)


def levels_in(values: Floats) -> Floats:
    return np.unique(values[~np.isnan(values)])


def counts_up(values: Floats) -> bool:
    return bool(np.all(values[1:] == values[:-1] + 1))
