"""Count, mean and centred scatter: all that the linear methods need to know about tall data.

Moments of parts merge into the moments of the whole, so memory, disk and a cluster can share one implementation.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.progress import Progress, silent

_CHUNK_BYTES = 2**20  # stays in the processor's cache between centring and multiplying


@dataclass(frozen=True, eq=False)
class Moments:
    count: int
    mean: Floats
    scatter: Floats  # the sum of outer products of the centred rows

    @property
    def covariance(self) -> Floats:
        return self.scatter / (self.count - 1)

    def of_columns(self, columns: Ints) -> "Moments":
        return Moments(self.count, self.mean[columns], self.scatter[np.ix_(columns, columns)])

    def __add__(self, other: "Moments") -> "Moments":
        """Chan's pairwise update, which never subtracts two large sums."""
        if not self.count or not other.count:
            return self if self.count else other
        count = self.count + other.count
        step = other.mean - self.mean
        between = np.outer(step, step) * (self.count * other.count / count)
        return Moments(count, self.mean + step * (other.count / count), self.scatter + other.scatter + between)


def check_squares(squares: Floats) -> None:
    if not np.isfinite(squares.sum()):
        raise DataError(
            "Some values are too large to square (beyond about 1e150). Take their logarithm or use a larger unit."
        )


def chunk_rows(n_columns: int) -> int:
    return max(_CHUNK_BYTES // (8 * max(n_columns, 1)), 512)


def centred_chunks(
    values: Floats, centre: Floats, progress: Progress = silent, activity: str = ""
) -> Iterator[tuple[slice, Floats]]:
    """Runs of rows less `centre`, in float64. All share one buffer, so use each before taking the next."""
    n_rows, n_columns = values.shape
    step = chunk_rows(n_columns)
    by_column = abs(values.strides[0]) < abs(values.strides[1])
    buffer = np.empty((min(step, n_rows), n_columns), order="F" if by_column else "C")
    for start in range(0, n_rows, step):
        progress(start / n_rows, activity)
        rows = slice(start, min(start + step, n_rows))
        yield rows, np.subtract(values[rows], centre, out=buffer[: rows.stop - start])


def centred_strips(values: Floats, centre: Floats) -> Iterator[tuple[slice, Floats]]:
    """The same for wide data, in runs of columns. Near-square data is one run, since each costs a rows x rows sum."""
    n_rows, n_columns = values.shape
    step = max(chunk_rows(n_rows), 4 * n_rows)
    by_column = abs(values.strides[0]) < abs(values.strides[1])
    buffer = np.empty((n_rows, min(step, n_columns)), order="F" if by_column else "C")
    for start in range(0, n_columns, step):
        columns = slice(start, min(start + step, n_columns))
        yield columns, np.subtract(values[:, columns], centre[columns], out=buffer[:, : columns.stop - start])


def rough_centre(values: Floats) -> Floats:
    """Near the mean, and exactly the value of a constant column, which then centres to exact zeros."""
    first = values[0].astype(np.float64)
    return first + (values[:: max(len(values) // 512, 1)] - first).mean(axis=0)


def moments_of(values: Floats, progress: Progress = silent) -> Moments:
    """One pass over the rows, centred before any product, so that a large offset costs no digits."""
    count, n_columns = values.shape
    total, scatter = np.zeros(n_columns), np.zeros((n_columns, n_columns))
    if not count:
        return Moments(0, total, scatter)
    centre = rough_centre(values)
    ones = np.ones(chunk_rows(n_columns))
    for _, chunk in centred_chunks(values, centre, progress, "Computing covariances"):
        scatter += chunk.T @ chunk
        total += ones[: len(chunk)] @ chunk
    scatter -= np.outer(total, total / count)
    return Moments(count, centre + total / count, scatter)


def class_moments(values: Floats, codes: Ints, n_classes: int, progress: Progress = silent) -> list[Moments]:
    """The moments of each class. Rows with code -1 belong to none."""
    merged = [moments_of(values[:0])] * n_classes
    step = 16 * chunk_rows(values.shape[1])
    for start in range(0, len(values), step):
        progress(start / len(values), "Computing class covariances")
        chunk, chunk_codes = values[start : start + step], codes[start : start + step]
        for code in np.unique(chunk_codes[chunk_codes >= 0]):
            merged[code] = merged[code] + moments_of(chunk[chunk_codes == code])
    return merged
