"""How much of a grid a set of points fills. Counts of cells are kept as logarithms, since they outgrow a float."""

import math
from collections.abc import Iterable

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints

# Past 1e15 cells, two points all but never share one, and the limits of the formulas are exact to rounding.
_SPARSE_LOG_CELLS = 15
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def unit_range(values: Floats) -> Floats:
    """Each column moved and stretched to run from 0 to 1."""
    halved = values / 2  # so that the span of the largest floats is finite
    span = np.ptp(halved, axis=0)
    return (halved - halved.min(axis=0)) / np.where(span > 0, span, 1)


def bin_of(unit_values: Floats, bins: int) -> Ints:
    return np.minimum((unit_values * bins).astype(np.int64), bins - 1)


def occupied_cells(axes: Iterable[Ints], n_points: int, bins: int, n_axes: int) -> Ints:
    """How many cells hold a point, with the first 1, 2, ... `n_axes` axes. `axes` yields each point's bin.

    Only occupied cells are ever named, and a point that is alone in its cell stays alone, so it needs no more work.
    """
    counts = np.full(n_axes, n_points)
    sharing, cells = np.arange(n_points), np.zeros(n_points, dtype=np.int64)
    for position, axis in zip(range(n_axes), axes, strict=False):
        _, cells, sizes = np.unique(cells * bins + axis[sharing], return_inverse=True, return_counts=True)
        counts[position] = len(sizes) + n_points - len(sharing)
        crowded = sizes[cells] > 1
        sharing, cells = sharing[crowded], cells[crowded]
        if not len(sharing):
            break
    return counts


def log_cells(bins: int, n_axes: int) -> Floats:
    """log10 of the number of cells with 1, 2, ... `n_axes` axes."""
    return np.arange(1, n_axes + 1, dtype=np.float64) * math.log10(bins)


def log_expected_share(n_points: int, cells: Floats) -> Floats:
    """log10 of 1 - (1 - 1/M)^n, the share of M cells that n uniform points fill, from log10 M."""
    dense = np.log10(-np.expm1(n_points * _log_miss(cells)))
    return np.where(cells < _SPARSE_LOG_CELLS, dense, math.log10(n_points) - cells)


def log_samples_needed(coverage: float, cells: Floats) -> Floats:
    """log10 of the fewest uniform points that are expected to fill that share of the cells."""
    empty = math.log1p(-coverage)
    dense = np.log10(np.ceil(empty / _log_miss(cells) * (1 - 1e-14)))
    return np.where(cells < _SPARSE_LOG_CELLS, dense, math.log10(-empty) + cells)


def _log_miss(cells: Floats) -> Floats:
    """ln of the chance that one point misses a given cell."""
    return np.log1p(-(10.0 ** -np.minimum(cells, _SPARSE_LOG_CELLS)))


def power_text(log_value: float) -> str:
    """A number given as its log10: '3 × 10¹⁰⁰'."""
    exponent = math.floor(log_value + 1e-3)
    mantissa = f"{10 ** (log_value - exponent):.2g}"
    if mantissa == "10":
        mantissa, exponent = "1", exponent + 1
    power = f"10{str(exponent).translate(_SUPERSCRIPTS)}"
    return power if mantissa == "1" else f"{mantissa} × {power}"


def count_text(log_count: float) -> str:
    return f"{10**log_count:,.0f}" if log_count < 9 else power_text(log_count)


def share_text(log_share: float) -> str:
    return f"{10 ** (log_share + 2):.3g}%" if log_share > -5.5 else f"1 in {count_text(-log_share)}"
