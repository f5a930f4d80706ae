"""Linking many rows. scipy holds the interpreter while it links, which freezes the window and cannot be cancelled."""

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.settings.clusters import Linkage


def linked_in_steps(pairs: Floats, method: Linkage, progress: Progress) -> Floats:
    """scipy's linkage matrix, by the same chain of nearest neighbours (Müllner, 2011)."""
    n_rows, pairs = int(np.ceil(np.sqrt(2 * len(pairs)))), pairs.copy()
    rows, sizes = np.arange(n_rows), np.ones(n_rows)  # a cluster goes by its last row
    starts = rows * (2 * n_rows - rows - 3) // 2 - 1  # plus a later row: the place of their pair
    merges: list[tuple[int, int, float]] = []
    chain: list[int] = []

    def distances_from(row: int) -> tuple[int, Ints, Floats]:
        at = int(rows.searchsorted(row))
        places = np.concatenate([starts[:at] + row, starts[at] + rows[at:]])
        found = pairs.take(places)
        found[at] = np.inf
        return at, places, found

    while len(rows) > 1:
        progress(len(merges) / n_rows, "Linking the rows")
        chain, before = chain or [int(rows[0])], None
        while True:
            last = distances_from(chain[-1])
            found = last[2]
            nearest = int(found.argmin())
            if len(chain) > 1 and found[rows.searchsorted(chain[-2])] <= found[nearest]:
                break
            chain.append(int(rows[nearest]))
            before = last
        both = sorted([last, before or distances_from(chain[-2])], key=lambda each: each[0])
        (gone, _, from_gone), (kept, places, from_kept) = both
        del chain[-2:]
        height, n_gone, n_kept = from_gone[kept], sizes[gone], sizes[kept]
        if method == "ward":
            squares = (sizes + n_gone) * from_gone**2 + (sizes + n_kept) * from_kept**2 - sizes * height**2
            joined = np.sqrt(squares / (sizes + n_gone + n_kept))
        elif method == "average":
            joined = (n_gone * from_gone + n_kept * from_kept) / (n_gone + n_kept)
        else:
            joined = np.maximum(from_gone, from_kept)
        pairs[places[:kept]], pairs[places[kept + 1 :]] = joined[:kept], joined[kept + 1 :]
        merges.append((rows[gone], rows[kept], height))
        sizes[kept] += n_gone
        rows, starts, sizes = np.delete(rows, gone), np.delete(starts, gone), np.delete(sizes, gone)
    return _numbered(sorted(merges, key=lambda merge: merge[2]))


def _numbered(merges: list[tuple[int, int, float]]) -> Floats:
    """Each merge is a new node, numbered after the rows."""
    from scipy.cluster.hierarchy import DisjointSet

    sets, nodes, found = DisjointSet(range(len(merges) + 1)), list(range(len(merges) + 1)), []
    for node, (one, other, height) in enumerate(merges, len(nodes)):
        children = sorted([nodes[sets[one]], nodes[sets[other]]])
        sets.merge(one, other)
        nodes[sets[one]] = node
        found.append((*children, height, sets.subset_size(one)))
    return np.array(found, dtype=np.float64)
