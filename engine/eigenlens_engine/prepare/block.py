"""The features of some rows as one matrix: what the steps pass on, and what the methods get."""

from dataclasses import dataclass, replace

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Block:
    data: Dataset  # the same rows as they were read, for their ids, target and annotations
    values: Floats  # never write to it
    features: tuple[str, ...]
    units: tuple[str, ...]

    @property
    def n_samples(self) -> int:
        return len(self.values)

    def take(self, rows: Ints) -> "Block":
        return Block(self.data.take(rows), self.values[rows], self.features, self.units)

    def keep(self, columns: Ints) -> "Block":
        """The features at these positions."""
        places = columns.tolist()
        if places == list(range(len(self.features))):
            return self
        features, units = (tuple([texts[place] for place in places]) for texts in (self.features, self.units))
        return Block(self.data, self.values[:, columns], features, units)

    def holding(self, values: Floats) -> "Block":
        return replace(self, values=values)
