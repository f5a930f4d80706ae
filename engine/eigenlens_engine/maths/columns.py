"""Facts about the columns of a matrix with gaps, at no more cost than they need."""

from collections.abc import Sequence

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.maths.moments import chunk_rows

ROUNDING = 1e-13  # a column that varies by less than this share of its size is constant
COMPUTED_ROUNDING = 1e-12  # the same after a step that sums along the rows
_PROBED_ROWS = 256


def spread_rows(n_rows: int, most: int) -> Ints | slice:
    """All rows, or a repeatable sample of them. A random one, since a stride could fall in step with the design."""
    if n_rows <= most:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False, shuffle=False))


def column_means(values: Floats) -> Floats:
    """NaN for a column with a gap, so that one fast pass finds both the means and the gaps."""
    return np.full(len(values), 1 / max(len(values), 1)) @ values


def gap_counts(values: Floats) -> Ints:
    counts = np.zeros(values.shape[1], dtype=np.int64)
    step = chunk_rows(values.shape[1])
    for start in range(0, len(values), step):
        counts += np.isnan(values[start : start + step]).sum(axis=0)
    return counts


def missing_counts(data: Dataset, columns: tuple[Column, ...]) -> Ints:
    in_numbers, in_codes = gap_counts(data.numbers).tolist(), (data.codes < 0).sum(axis=0).tolist()
    return np.array([(in_numbers if c.kind == "number" else in_codes)[c.slot] for c in columns], dtype=np.int64)


def missing_in_rows(data: Dataset, columns: Sequence[Column]) -> Ints:
    """For each row, how many of these columns it lacks."""
    slots = np.array([column.slot for column in columns if column.kind == "number"], dtype=np.intp)
    counts: Ints = (data.codes[:, [column.slot for column in columns if column.kind != "number"]] < 0).sum(axis=1)
    step = chunk_rows(len(slots))
    for start in range(0, data.n_samples, step):
        counts[start : start + step] += np.isnan(data.numbers[start : start + step, slots]).sum(axis=1)
    return counts


def extremes(values: Floats) -> tuple[Floats, Floats]:
    """Each column's least and greatest value; NaN if it has none."""
    return np.fmin.reduce(values, axis=0, initial=np.nan), np.fmax.reduce(values, axis=0, initial=np.nan)


def differ(least: Floats, most: Floats, tolerance: float = ROUNDING) -> Bools:
    """Whether columns with these extremes vary by more than rounding, as a Total of 100 does not."""
    varies, size = most > least + tolerance * np.abs(least), np.fmax(-least, most)
    if (is_tiny := (size > 1e-20) & (size < 1e-9)).any():
        # What is left of a difference that should be 0 is a small multiple of a power of two, as no measurement is.
        digits = np.frexp([least, most])[0] * 256
        varies &= ~(is_tiny & (np.abs(digits - np.round(digits)) < 1e-10).all(axis=0))
    return varies


def telling_extremes(values: Floats) -> tuple[Floats, Floats]:
    """The extremes of as many rows as it takes to tell which columns vary. A few rows settle most of them."""
    least, most = extremes(values[:: max(len(values) // _PROBED_ROWS, 1)])
    if len(values) >= 2 * _PROBED_ROWS and (doubtful := ~differ(least, most, COMPUTED_ROUNDING)).any():
        least[doubtful], most[doubtful] = extremes(values[:, doubtful])
    return least, most


def varying(values: Floats, tolerance: float = ROUNDING) -> Bools:
    return differ(*telling_extremes(values), tolerance)


def means_and_deviations(values: Floats) -> tuple[Floats, Floats]:
    """Of the values present, with n - 1. A constant column gets its exact value and 0; an empty one, 0 and 0."""
    least, most = np.nan_to_num(extremes(values))
    # Measured in units of the range, squares neither overflow nor vanish.
    middle, reach = least / 2 + most / 2, np.where(most > least, most / 2 - least / 2, 1.0)
    count, total, squares = np.zeros((3, values.shape[1]))
    step = chunk_rows(values.shape[1])
    for start in range(0, len(values), step):
        chunk = (values[start : start + step] - middle) / reach
        gaps = np.isnan(chunk)
        chunk[gaps] = 0
        count += len(chunk) - gaps.sum(axis=0)
        total += chunk.sum(axis=0)
        squares += np.einsum("ij,ij->j", chunk, chunk)
    mean = total / np.maximum(count, 1)
    variance = np.maximum(squares - total * mean, 0) / np.maximum(count - 1, 1)
    return middle + mean * reach, np.sqrt(variance) * reach


def by_first_row(labels: Ints) -> tuple[Ints, Ints]:
    """Renumbered from 0 in the order in which they first appear, as R's `cutree` does, and the first row of each."""
    _, firsts, codes = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[codes], np.sort(firsts)
