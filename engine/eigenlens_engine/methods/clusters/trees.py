"""A dendrogram: its order of leaves, its cuts and its lines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.methods.clusters.linking import linked_in_steps
from eigenlens_engine.settings.clusters import Linkage

_MOST_PAIRS_AT_ONCE = 2_000_000  # about 2,000 rows, which scipy links in a tenth of a second


@dataclass(frozen=True, eq=False)
class Dendrogram:
    merges: Floats  # scipy's linkage matrix: the two nodes, the height and the size; heights rise

    @classmethod
    def of(cls, pairs: Floats, method: Linkage, progress: Progress = silent) -> "Dendrogram":
        from scipy.cluster.hierarchy import linkage

        is_long = progress is not silent and len(pairs) > _MOST_PAIRS_AT_ONCE
        return cls(linked_in_steps(pairs, method, progress) if is_long else linkage(pairs, method))

    @property
    def heights(self) -> Floats:
        return self.merges[:, 2]

    @cached_property
    def _starts(self) -> tuple[Ints, Ints]:
        """Where each node's leaves begin in the drawing, and where the second branch of each merge does."""
        n_leaves, children = len(self.merges) + 1, self.merges[:, :2].astype(int)
        sizes = [1] * n_leaves + self.merges[:, 3].astype(int).tolist()
        starts = [0] * len(sizes)
        for node, (left, right) in reversed(list(enumerate(children.tolist(), n_leaves))):
            starts[left], starts[right] = starts[node], starts[node] + sizes[left]
        return np.array(starts), np.array(starts)[children[:, 1]]

    @property
    def places(self) -> Ints:
        """Of each leaf, from the left."""
        return self._starts[0][: len(self.merges) + 1]

    @property
    def order(self) -> Ints:
        return np.argsort(self.places)

    def cut(self, k: int) -> Ints:
        """Exactly `k` clusters, even where heights tie, numbered from the left."""
        borders = np.sort(self._starts[1][len(self.merges) - k + 1 :])
        return np.searchsorted(borders, self.places, side="right")

    def count_at(self, height: float) -> int:
        return int((self.heights > height).sum()) + 1

    def height_for(self, k: int) -> float:
        """Midway between the merges that leave `k` clusters."""
        steps = np.concatenate([[0], self.heights, [1.08 * self.heights[-1]]])
        return float(steps[-k - 1] + steps[-k]) / 2

    def links(self, leaf_places: Floats | None = None) -> tuple[Floats, Floats]:
        """The four corners of each merge: their places along the leaves, and their heights."""
        children = self.merges[:, :2].astype(int)
        middles = (self.places if leaf_places is None else leaf_places).tolist()
        for left, right in children.tolist():
            middles.append((middles[left] + middles[right]) / 2)
        below = np.concatenate([np.zeros(len(children) + 1), self.heights])[children]
        heights = np.column_stack([below[:, 0], self.heights, self.heights, below[:, 1]])
        return np.repeat(np.array(middles, dtype=np.float64)[children], 2, axis=1), heights
