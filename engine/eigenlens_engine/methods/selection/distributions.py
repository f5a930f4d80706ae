"""A variable's distribution in each of some groups of rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints

_MOST_BINS = 50


@dataclass(frozen=True, eq=False)
class Variable:
    """A feature or the target, as a plot shows it."""

    name: str
    unit: str
    values: Floats  # for a category, the position of each row's label
    labels: Sequence[str] = ()
    is_prepared: bool = False

    @property
    def title(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit not in self.name else self.name


def counts_by_group(variable: Variable, codes: Ints, n_groups: int) -> tuple[Floats, Ints]:
    """The edges of bins that all groups share, and each group's counts. Missing values are skipped."""
    is_known = ~np.isnan(variable.values)
    values = variable.values[is_known]
    if variable.labels:
        edges = np.arange(len(variable.labels) + 1) - 0.5
    else:
        least, most = values.min(), values.max()
        count = int(np.clip(3 * len(values) ** (1 / 3), 5, _MOST_BINS))
        if max(-least, most) < 1e15 and (values % 1 == 0).all():
            # Each bin must span equally many whole numbers, or the histogram looks like a comb.
            step = np.ceil((most - least + 1) / count)
            edges = np.arange(least - 0.5, most + step, step)
        else:
            margin = 0 if most > least else abs(least) / 10
            edges = np.linspace(least - margin, most + margin, count + 1)
    n_bins = len(edges) - 1
    bins = np.clip(np.searchsorted(edges, values, "right") - 1, 0, n_bins - 1)
    cells = codes[is_known].astype(np.intp) * n_bins + bins
    return edges.astype(np.float64), np.bincount(cells, minlength=n_groups * n_bins).reshape(n_groups, n_bins)
