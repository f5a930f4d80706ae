"""Mutual information in bits, by counting in bins."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.picking.candidates.features import Features
from eigenlens_engine.validate.folds import Target

_CELLS_AT_ONCE = 2**18
_MOST_BINS = 10
_MOST_DISCRETE_VALUES = 12


@dataclass(frozen=True, eq=False)
class Binned:
    codes: NDArray[np.uint8]  # features by rows

    @cached_property
    def n_levels(self) -> int:
        return int(self.codes.max()) + 1

    @cached_property
    def level_sizes(self) -> Ints:
        return np.stack([np.count_nonzero(self.codes == level, axis=1) for level in range(self.n_levels)], axis=1)

    def information(self, other: Ints, progress: Progress = silent) -> Floats:
        """What each feature has in common with these codes."""
        n_features, n_rows = self.codes.shape
        other = other.astype(np.intp)
        cells = self.n_levels * (int(other.max()) + 1)
        step = max(_CELLS_AT_ONCE // max(n_rows, cells), 1)
        offsets = other * self.n_levels + cells * np.arange(min(step, n_features))[:, None]
        joint = np.empty(n_features)
        for start in range(0, n_features, step):
            progress(start / n_features, "Computing mutual information")
            codes = self.codes[start : start + step]
            counts = np.bincount((offsets[: len(codes)] + codes).ravel(), minlength=cells * len(codes))
            joint[start : start + step] = entropy(counts.reshape(len(codes), cells), n_rows)
        return np.maximum(self._entropies + entropy(np.bincount(other), n_rows) - joint, 0)

    @cached_property
    def _entropies(self) -> Floats:
        return entropy(self.level_sizes, self.codes.shape[1])


def entropy(counts: Ints, total: int) -> Floats:
    """Along the last axis."""
    return np.log2(total) - (counts * np.log2(np.maximum(counts, 1))).sum(axis=-1) / total


def bin_count(n_rows: int) -> int:
    return int(np.clip(round(n_rows ** (1 / 3)), 3, _MOST_BINS))


def bin_features(features: Features, progress: Progress = silent) -> Binned:
    values, layout = features.values, features.layout
    codes = np.empty((len(features), len(values)), dtype=np.uint8)
    step = max(_CELLS_AT_ONCE // len(values), 1)
    for start in range(0, len(features), step):
        progress(start / len(features), "Sorting values into bins")
        codes[start : start + step] = _bins(np.ascontiguousarray(values[:, layout.starts[start : start + step]].T))
    for feature in np.flatnonzero(layout.widths > 1).tolist():
        codes[feature] = values[:, layout.columns([feature])].argmax(axis=1)
    return Binned(codes)


def bin_target(target: Target) -> Ints:
    return target.values if target.is_class else _bins(target.values[None])[0]


def _bins(values: Floats) -> NDArray[np.uint8]:
    """Bins of equal counts for each row of `values`; one that has only a few distinct values keeps them."""
    n_values = values.shape[1]
    n_bins = bin_count(n_values)
    ordered = np.sort(values, axis=1)
    rises = ordered[:, 1:] > ordered[:, :-1]
    # No edge lies among the largest values, or a column that is mostly at its maximum would fall into one bin.
    last_rise = n_values - 2 - rises[:, ::-1].argmax(axis=1)
    places = np.minimum(np.maximum(np.arange(1, n_bins) * n_values // n_bins - 1, 0), last_rise[:, None])
    is_discrete = rises.sum(axis=1) < max(n_bins, min(_MOST_DISCRETE_VALUES, n_values // 5))
    edges = np.full((len(values), _MOST_DISCRETE_VALUES if is_discrete.any() else n_bins - 1), np.inf)
    edges[~is_discrete, : n_bins - 1] = np.take_along_axis(ordered, places, axis=1)[~is_discrete]
    rows, steps = np.nonzero(rises & is_discrete[:, None])
    edges[rows, np.arange(len(rows)) - np.searchsorted(rows, rows)] = ordered[rows, steps]
    codes = np.zeros(values.shape, dtype=np.uint8)
    for edge in edges.T:
        codes += values > edge[:, None]
    return codes
