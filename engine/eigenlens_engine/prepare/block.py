"""The features of some rows as one matrix: what the steps pass on, and what the methods get."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.axis import SpectralAxis, axis_of
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.maths.moments import chunk_rows


@dataclass(frozen=True, eq=False)
class Block:
    data: Dataset  # the same rows as they were read, for their ids, target and annotations
    values: Floats  # never write to it
    features: tuple[str, ...]
    units: tuple[str, ...]

    @classmethod
    def of(cls, names: tuple[str, ...], data: Dataset) -> "Block":
        """These numeric columns, as they are."""
        columns = list(map(data.by_name.__getitem__, names))
        return cls(data, data.matrix(columns), names, tuple([column.unit for column in columns]))

    @property
    def n_samples(self) -> int:
        return len(self.values)

    @property
    def axis(self) -> SpectralAxis | None:
        return axis_of(self.features, self.units)

    def take(self, rows: Ints) -> "Block":
        return Block(self.data.take(rows), self.values[rows], self.features, self.units)

    def keep(self, columns: Ints) -> "Block":
        """The features at these positions."""
        places = columns.tolist()
        if places == list(range(len(self.features))):
            return self
        features, units = (tuple([texts[place] for place in places]) for texts in (self.features, self.units))
        return Block(self.data, self.values[:, columns], features, units)

    def changed(
        self, function: Callable[[Floats], Floats], progress: Progress, activity: str = "Transforming the values"
    ) -> "Block":
        """With `function` of its values, a run of rows at a time, which bounds the memory and lets it be cancelled."""
        result = np.empty(self.values.shape)
        step = chunk_rows(len(self.features))
        for start in range(0, self.n_samples, step):
            progress(start / self.n_samples, activity)
            result[start : start + step] = function(self.values[start : start + step])
        return replace(self, values=result)

    def in_units(self, form: str) -> "Block":
        """`form` is such as "log {}", or empty where the units cancel."""
        return replace(self, units=tuple([unit and form.format(unit) for unit in self.units]))
