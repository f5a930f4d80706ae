"""Fitted models as plain arrays, so that a saved one needs neither pickle nor the library that fitted it.

Their outputs have a column for each target, or one for each class in which more means more probable.
"""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.maths.pls import projected
from eigenlens_engine.saved.model import require

_CELLS_AT_ONCE = 2_000_000


def _check(what: str, *arrays: tuple[np.ndarray, tuple[int, ...]]) -> None:
    require(all(array.shape == shape and np.isfinite(array).all() for array, shape in arrays), what)


def _in_runs(values: Floats, cells_a_row: int) -> list[Floats]:
    return np.array_split(values, min(len(values) * cells_a_row // _CELLS_AT_ONCE + 1, len(values)))


@dataclass(frozen=True, eq=False)
class Linear:
    mean: Floats
    coefficients: Floats  # features by outputs, in the features' own units
    level: Floats  # the outputs at the mean

    def outputs(self, values: Floats) -> Floats:
        return projected(values, self.mean, self.coefficients) + self.level

    def check(self, width: int, n_outputs: int) -> None:
        shapes = (self.mean, (width,)), (self.coefficients, (width, n_outputs)), (self.level, (n_outputs,))
        _check("the coefficients", *shapes)


@dataclass(frozen=True, eq=False)
class Machine:
    """Support vectors under a radial kernel."""

    mean: Floats
    factors: Floats  # they hold the kernel's width
    support: Floats
    duals: Floats  # support vectors by outputs
    level: Floats

    def outputs(self, values: Floats) -> Floats:
        runs = _in_runs(values, len(self.support))
        return (
            np.vstack([radial((run - self.mean) * self.factors, self.support) @ self.duals for run in runs])
            + self.level
        )

    def check(self, width: int, n_outputs: int) -> None:
        size = self.support.size // width
        _check("the scales", (self.mean, (width,)), (self.factors, (width,)), (self.level, (n_outputs,)))
        _check("the support vectors", (self.support, (size, width)), (self.duals, (size, n_outputs)))


def radial(first: Floats, second: Floats) -> Floats:
    squares = [np.einsum("ij,ij->i", rows, rows) for rows in (first, second)]
    return np.exp(np.minimum(2 * first @ second.T - squares[0][:, None] - squares[1], 0))


@dataclass(frozen=True, eq=False)
class Forest:
    """The nodes of all trees in one list. A leaf is its own child, and any other node comes before its children."""

    mean: Floats
    factors: Floats
    roots: Ints
    children: Ints  # nodes by 2
    features: Ints
    thresholds: Floats
    leaves: Floats  # nodes by outputs
    importances: Floats
    is_class: bool

    def outputs(self, values: Floats) -> Floats:
        votes = np.vstack([self._votes(run) for run in _in_runs(values, len(self.roots) * self.leaves.shape[1])])
        return np.log(np.maximum(votes, 1e-12)) if self.is_class else votes

    def _votes(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            scaled = ((values - self.mean) * self.factors).astype(np.float32)  # as the trees were grown
        rows, nodes = np.arange(len(values))[:, None], np.tile(self.roots, (len(values), 1))
        while True:
            is_above = scaled[rows, self.features[nodes]] > self.thresholds[nodes]
            nodes, before = self.children[nodes, is_above.astype(np.intp)], nodes
            if (nodes == before).all():
                return self.leaves[nodes].mean(axis=1)

    def check(self, width: int, n_outputs: int) -> None:
        size, places = self.features.size, (self.roots, self.children, self.features)
        _check("the scales", (self.mean, (width,)), (self.factors, (width,)), (self.importances, (width,)))
        _check("the trees", (self.children, (size, 2)), (self.thresholds, (size,)), (self.leaves, (size, n_outputs)))
        require(all(each.dtype.kind == "i" and each.size and each.min() >= 0 for each in places), "the trees")
        require(max(self.roots.max(), self.children.max()) < size and self.features.max() < width, "the trees")
        require(self.roots.ndim == self.features.ndim == 1 and (np.arange(size) <= self.children.T).all(), "the trees")


Fit = Linear | Machine | Forest
