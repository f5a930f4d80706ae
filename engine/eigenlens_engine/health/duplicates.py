"""Rows and columns that repeat others exactly. A hash proposes them and a comparison confirms them."""

from collections.abc import Sequence

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.moments import chunk_rows

_ACTIVITY = "Looking for duplicates"


def duplicates(
    data: Dataset, columns: Sequence[Column], progress: Progress = silent
) -> tuple[Ints, Ints, list[list[int]]]:
    """By position: the rows that repeat an earlier row, those earlier rows, and groups of equal numeric `columns`."""
    numeric = np.flatnonzero([column.kind == "number" for column in columns])
    slots = np.array([columns[place].slot for place in numeric.tolist()], dtype=np.intp)
    label_slots = np.array([column.slot for column in columns if column.kind != "number"], dtype=np.intp)

    def cells(rows: Ints | slice) -> Floats:
        return np.hstack([data.numbers[rows][:, slots], data.codes[rows][:, label_slots]])

    random = np.random.default_rng(0)
    row_keys, column_keys = (
        random.integers(2**63, size=n, dtype=np.uint64) * 2 + 1 for n in (data.n_samples, len(columns))
    )
    row_hashes, column_hashes = np.zeros_like(row_keys), np.zeros_like(column_keys)
    step = chunk_rows(len(columns))
    for start in range(0, data.n_samples, step):
        progress(start / data.n_samples, _ACTIVITY)
        rows = slice(start, start + step)
        bits = _mixed_bits(cells(rows))
        row_hashes[rows] = np.einsum("ij,j->i", bits, column_keys)
        column_hashes += np.einsum("ij,i->j", bits, row_keys[rows])

    repeats, originals = _repeats(row_hashes)
    is_equal = np.zeros(len(repeats), dtype=bool)
    for start in range(0, len(repeats), step):
        progress(start / len(repeats), _ACTIVITY)
        part = slice(start, start + step)
        is_equal[part] = (_mixed_bits(cells(repeats[part])) == _mixed_bits(cells(originals[part]))).all(axis=1)
    groups: dict[int, list[int]] = {}
    for copy, first in zip(*_repeats(column_hashes[: len(slots)]), strict=True):
        if np.array_equal(data.numbers[:, slots[copy]], data.numbers[:, slots[first]], equal_nan=True):
            groups.setdefault(first, [int(numeric[first])]).append(int(numeric[copy]))
    return repeats[is_equal], originals[is_equal], list(groups.values())


def _mixed_bits(cells: Floats) -> Ints:
    """Equal for equal numbers, both zeros and every NaN included. Round numbers differ only in their high bits."""
    bits = np.where(np.isnan(cells), np.nan, cells + 0.0).view(np.uint64)
    return bits ^ (bits >> np.uint64(32))


def _repeats(hashes: Ints) -> tuple[Ints, Ints]:
    """The positions whose hash came before, and where it first came."""
    _, firsts, which = np.unique(hashes, return_index=True, return_inverse=True)
    repeats = np.flatnonzero(firsts[which] != np.arange(len(hashes)))
    return repeats, firsts[which[repeats]]
