"""Seeded samples of rows, which keep the methods that refit many times quick on large tables."""

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.notices import Notice

_MOST_CELLS = 2_500_000
_MOST_SHORT_SIDE = 600  # a fit costs the square of the table's shorter side
_FEWEST_ROWS = 100


def affordable_rows(n_columns: int) -> int:
    rows = max(_MOST_CELLS // n_columns, _FEWEST_ROWS)
    return rows if n_columns <= _MOST_SHORT_SIDE else min(rows, _MOST_SHORT_SIDE)


def sampled_rows(n_rows: int, most: int) -> Ints:
    """Positions, ascending: all of them, or the same random `most` each time."""
    return np.arange(n_rows) if n_rows <= most else np.sort(np.random.default_rng(0).choice(n_rows, most, False))


def sample_notices(method: str, used: int, n_rows: int, effect: str = "") -> tuple[Notice, ...]:
    text = f"{method} uses a random {used:,} of the {n_rows:,} rows{effect}."
    return (Notice("rows-sampled", text),) if used < n_rows else ()
