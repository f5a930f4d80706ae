"""The open data as points between which distances can be measured."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import blake2b
from typing import TypeVar

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.errors import EigenlensError, SettingsError
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.settings.dimension import Scaling
from eigenlens_engine.stages import Run, stage

Value = TypeVar("Value")

_MOST_PRODUCTS = 4e10  # rows² x columns: a few seconds of matrix product
_LOOKS_PER_ROW = 20  # how long to go on looking for distinct rows in a table that is mostly repeats


@dataclass(frozen=True, eq=False)
class Points:
    rows: Ints  # positions in the prepared table
    values: Floats  # distinct, centred and scaled


def seeded(run: Run) -> np.random.Generator:
    return np.random.default_rng(checked("The seed", run.read(lambda recipe: recipe.dimension.seed), 0, 2**32 - 1))


def checked(name: str, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        raise SettingsError(f"{name} must be from {low:,} to {high:,}, not {value:,}.")
    return value


def overlay(run: Run, compute: Callable[[Run], Value]) -> Value | None:
    """What the open data adds to a page that also works without it. Not for use inside a cached stage."""
    if run.read(lambda recipe: recipe.source is None):
        return None
    try:
        return compute(run)
    except EigenlensError as error:
        # A failed stage does not tell what it read, so any edit may be the one that mends it.
        run.read(lambda recipe: recipe)
        run.note(Notice("no-overlay", f"Your data is not shown. {error}"))
        return None


@stage
def sampled_points(run: Run, most: int, purpose: str) -> Points:
    """At most that many distinct rows. A repeat is its own nearest neighbour, which would spoil every estimate."""
    values = prepared(run).values
    most = min(most, max(math.isqrt(int(_MOST_PRODUCTS / values.shape[1])), 100))
    rows, n_seen = distinct_rows(values, most, seeded(run), run.progress)
    if n_seen < len(values):
        text = f"{purpose}: a random sample of {len(rows):,} of the {len(values):,} rows is used."
        run.note(Notice("rows-sampled", text))
    if n_seen > len(rows):
        text = "Rows that repeat another row are counted once."
        if n_seen == len(values):
            text = f"{counted(n_seen - len(rows), 'duplicate row')} left out of the distances."
        run.note(Notice("duplicate-rows", text))
    return Points(rows, normalised(values[rows], run.read(lambda recipe: recipe.dimension.scale)))


def distinct_rows(values: Floats, most: int, rng: np.random.Generator, progress: Progress = silent) -> tuple[Ints, int]:
    """The positions of up to `most` different rows, ascending, and how many rows were looked at to find them."""
    n_rows = len(values)
    order = np.arange(n_rows) if n_rows <= most else rng.choice(n_rows, min(n_rows, _LOOKS_PER_ROW * most), False)
    found: dict[bytes, int] = {}
    n_seen = 0
    while n_seen < len(order) and len(found) < most:
        if n_seen % 256 == 0:
            progress(len(found) / most, "Choosing rows")
        row = order[n_seen]
        # Adding 0 turns -0.0 into 0.0.
        found.setdefault(blake2b((values[row] + 0.0).tobytes(), digest_size=16).digest(), row)
        n_seen += 1
    return np.sort(list(found.values())), n_seen


def normalised(values: Floats, scale: Scaling) -> Floats:
    """Centred, with a mean variance of 1: in every column, or else over all of them, keeping their proportions."""
    # Powers of two bring any magnitude into range without rounding.
    _, exponents = np.frexp(np.abs(values).max(axis=0))
    centred = np.ldexp(values, -(exponents if scale == "standard" else exponents.max()))
    centred -= centred[0].copy()
    centred -= centred.mean(axis=0)
    variance = np.einsum("ij,ij->j", centred, centred) / max(len(values) - 1, 1)
    spread = np.sqrt(variance if scale == "standard" else variance.mean())
    return centred / np.where(spread > 0, spread, 1)


def squared_distances(some: Floats, others: Floats) -> Floats:
    """Between centred points, by one matrix product."""
    squares = some @ others.T
    squares *= -2
    squares += np.einsum("ij,ij->i", some, some)[:, None]
    squares += np.einsum("ij,ij->i", others, others)
    return np.maximum(squares, 0, out=squares)


def log_steps(most: int, count: int = 24) -> Ints:
    """Whole numbers from 1 to `most`: each of the small ones, then evenly spread on a logarithmic axis."""
    return np.unique([*range(1, min(most, 5) + 1), *np.geomspace(1, most, count).round().astype(int)])
