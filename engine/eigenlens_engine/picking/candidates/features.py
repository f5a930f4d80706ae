"""The candidates as one matrix, in which a number has one column and a category one for each of its levels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints

_SAFE_MAGNITUDE = 1e100


@dataclass(frozen=True, eq=False)
class Layout:
    """Which columns belong to which feature. A category of two levels has one column, like a number."""

    widths: Ints

    @classmethod
    def plain(cls, count: int) -> "Layout":
        return cls(np.ones(count, dtype=np.intp))

    def __len__(self) -> int:
        return len(self.widths)

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.widths) - self.widths

    @cached_property
    def is_plain(self) -> bool:
        return bool((self.widths == 1).all())

    def columns(self, features: Sequence[int] | Ints) -> Ints:
        places = np.asarray(features, dtype=np.intp)
        if self.is_plain:
            return places
        widths = self.widths[places]
        return np.repeat(self.starts[places] - (np.cumsum(widths) - widths), widths) + np.arange(widths.sum())

    def padded_columns(self, subsets: Sequence[Sequence[int]] | Ints) -> Ints:
        """The columns of each subset as one row, filled up with -1."""
        if self.is_plain and isinstance(subsets, np.ndarray):
            return subsets
        rows = [self.columns(subset) for subset in subsets]
        padded = np.full((len(rows), max(map(len, rows))), -1)
        for place, row in enumerate(rows):
            padded[place, : len(row)] = row
        return padded

    def total(self, per_column: Floats, axis: int = 0) -> Floats:
        return per_column if self.is_plain else np.add.reduceat(per_column, self.starts, axis=axis)


@dataclass(frozen=True, eq=False)
class Features:
    values: Floats  # finite, and small enough to be squared
    names: tuple[str, ...]
    layout: Layout

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    def named(self, features: Sequence[int] | Ints) -> tuple[str, ...]:
        return tuple(self.names[feature] for feature in features)

    def columns_of(self, names: Sequence[str]) -> Ints:
        return self.layout.columns([self.places[name] for name in names])

    def only(self, features: Sequence[int] | Ints) -> "Features":
        widths = self.layout.widths[np.asarray(features, dtype=np.intp)]
        return Features(self.values[:, self.layout.columns(features)], self.named(features), Layout(widths))

    def take(self, rows: Ints) -> "Features":
        return replace(self, values=self.values[rows])


def taming_factors(magnitudes: Floats) -> Floats | None:
    """Powers of two that bring extreme columns near 1, where squares neither overflow nor vanish; None if none is."""
    extreme = (magnitudes > _SAFE_MAGNITUDE) | ((magnitudes > 0) & (magnitudes < 1 / _SAFE_MAGNITUDE))
    if not extreme.any():
        return None
    return np.ldexp(1.0, np.where(extreme, np.clip(-np.frexp(magnitudes)[1], -1020, 1020), 0))


def magnitudes_of(values: Floats) -> Floats:
    return np.maximum(values.max(axis=0), -values.min(axis=0))


def tamed(values: Floats) -> Floats:
    factors = taming_factors(np.atleast_1d(magnitudes_of(values)))
    return values if factors is None else values * factors
