"""Correspondence analysis, MCA and FAMD. Each is PCA of a recoded table, whose rows have masses that sum to 1."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.maths.eigen import axis_signs

_ROUNDING = 1e-11


@dataclass(frozen=True, eq=False)
class Recoding:
    centre: Floats
    divisor: Floats
    by_profile: bool = False  # whether each row is first divided by its sum

    def apply(self, values: Floats) -> Floats:
        """A gap goes to the centre, where it pulls its row nowhere."""
        recoded = (values / values.sum(axis=1, keepdims=True) if self.by_profile else values) - self.centre
        recoded /= self.divisor
        return np.nan_to_num(recoded, copy=False)


@dataclass(frozen=True, eq=False)
class Inertia:
    recoding: Recoding
    masses: Floats
    eigenvalues: Floats  # all that are above zero; as in FactoMineR, they have the divisor n
    axes: Floats  # columns by dimensions, each of length 1
    scores: Floats  # the rows' principal coordinates
    row_squares: Floats  # each row's squared distance from the centre
    column_inertias: Floats

    @property
    def correlations(self) -> Floats:
        """Of each recoded column with each dimension. Their squares are the columns' cos²."""
        spread = np.sqrt(self.column_inertias)[:, None]
        pull = self.axes * np.sqrt(self.eigenvalues[: self.axes.shape[1]])
        return np.divide(pull, spread, out=np.zeros_like(pull), where=spread > _ROUNDING).clip(-1, 1)

    def place(self, values: Floats) -> Floats:
        return self.recoding.apply(values) @ self.axes


def correspondence(counts: Floats, depth: int) -> Inertia:
    """No row or column may be empty."""
    total = counts.sum()
    centre = counts.sum(axis=0) / total
    return _decomposed(counts, Recoding(centre, np.sqrt(centre), True), counts.sum(axis=1) / total, depth)


def multiple_correspondence(indicators: Floats, n_questions: int, depth: int) -> Inertia:
    shares, n_rows = indicators.mean(axis=0), len(indicators)
    return _decomposed(indicators, Recoding(shares, np.sqrt(shares * n_questions)), np.full(n_rows, 1 / n_rows), depth)


def mixed_analysis(values: Floats, is_indicator: Bools, depth: int) -> Inertia:
    """Scaled so that neither a number nor a whole categorical column can give a dimension more than 1."""
    means, n_rows = values.mean(axis=0), len(values)
    divisor = values.std(axis=0)
    divisor[is_indicator] = np.sqrt(means[is_indicator])
    return _decomposed(values, Recoding(means, divisor), np.full(n_rows, 1 / n_rows), depth)


def _decomposed(values: Floats, recoding: Recoding, masses: Floats, depth: int) -> Inertia:
    weighted, roots = recoding.apply(values), np.sqrt(masses)[:, None]
    row_squares = np.einsum("ij,ij->i", weighted, weighted)
    weighted *= roots
    is_tall = len(values) >= values.shape[1]
    eigenvalues, vectors = np.linalg.eigh(weighted.T @ weighted if is_tall else weighted @ weighted.T)
    # Profiles that are equal but for rounding have no dimension at all.
    rank = int(np.count_nonzero(eigenvalues > max(_ROUNDING * eigenvalues[-1], _ROUNDING**2)))
    if not rank:
        raise DataError("All rows have the same proportions, so there is nothing to map.")
    eigenvalues, vectors = eigenvalues[::-1][:rank], vectors[:, ::-1][:, : min(rank, depth)]
    axes = vectors if is_tall else weighted.T @ vectors / np.sqrt(eigenvalues[:depth])
    axes = axes * axis_signs(axes.T)
    column_inertias = np.einsum("ij,ij->j", weighted, weighted)
    return Inertia(recoding, masses, eigenvalues, axes, weighted @ axes / roots, row_squares, column_inertias)
