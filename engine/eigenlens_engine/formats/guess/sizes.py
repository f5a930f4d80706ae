"""Variables differ in size and samples hardly do, so the values show which names are those of variables."""

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints


def ranks(values: Floats) -> Floats:
    """Equal values share a rank."""
    _, levels, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[levels]


def explained(values: Floats, groups: Ints) -> float:
    """The share of the variation in rank that lies between the groups, beyond what chance puts there."""
    is_known = ~np.isnan(values)
    ranked, groups = ranks(values[is_known]), groups[is_known]
    sizes = np.bincount(groups)
    n_free = len(ranked) - np.count_nonzero(sizes)
    if n_free < 1 or not np.ptp(ranked):
        return 0.0
    within = ranked - (np.bincount(groups, ranked) / np.maximum(sizes, 1))[groups]
    return max(1 - float(within @ within / n_free / ranked.var(ddof=1)), 0.0)


def likeness(one: Floats, other: Floats) -> float:
    """Spearman's correlation; 0 where there is none."""
    is_known = ~np.isnan(one) & ~np.isnan(other)
    one, other = ranks(one[is_known]), ranks(other[is_known])
    return float(np.corrcoef(one, other)[0, 1]) if len(one) > 2 and np.ptp(one) and np.ptp(other) else 0.0
