"""`pca()`, for programs."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.inputs import as_fitted, as_matrix, column_names
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.maths.columns import differ, telling_extremes
from eigenlens_engine.maths.pca import PcaModel, fit_pca
from eigenlens_engine.settings.pca import Scale


@dataclass(frozen=True, eq=False)
class PcaResult:
    components: Floats
    explained_variance: Floats
    explained_variance_ratio: Floats
    scores: Floats
    notices: tuple[str, ...]
    _model: PcaModel = field(repr=False)
    _names: tuple[str, ...] | None = field(repr=False)

    def transform(self, X: Any) -> Floats:
        """The scores of new rows. The columns of a data frame are matched by name."""
        return self._model.transform(as_fitted(X, self._names, len(self._model.mean)))


def pca(X: Any, n_components: int | None = None, scale: Scale = "none") -> PcaResult:
    """Exact principal components of an array or data frame with one row a sample.

    `n_components` defaults to all: the smaller of rows - 1 and columns. `scale` is "none", "standard", "pareto" or
    "range". A missing value counts as its column's mean, and a constant column gets loadings of 0; `notices` says so.
    """
    values, names = as_matrix(X), column_names(X)
    notices: list[str] = []
    try:
        model = fit_pca(_levelled(values), n_components, scale)
    except DataError:
        # A NaN makes the fit fail, so complete data is spared a pass in search of one.
        if np.isinf(values).any():
            raise DataError("X has infinite values. Replace them, or leave those rows out.") from None
        gaps = np.isnan(values)
        if not gaps.any():
            raise
        values = _filled_with_means(values)
        text = f"{counted(int(gaps.sum()), 'missing value')} filled with the column's mean."
        notices.append(text)
        model = fit_pca(_levelled(values), n_components, scale)
    if constant := [names[place] if names else str(place) for place in np.flatnonzero(model.column_variance == 0)]:
        text = f"{counted(len(constant), 'constant column')} with no part in the components: {listed(constant)}."
        notices.append(text)
    shares = model.explained_variance_ratio
    scores = model.transform(values)
    return PcaResult(model.components, model.explained_variance, shares, scores, tuple(notices), model, names)


def _levelled(values: Floats) -> Floats:
    """Columns that differ only by rounding become constant, or scaling would make a feature of the rounding."""
    if len(values) < 2:
        return values
    with np.errstate(all="ignore"):
        least, most = telling_extremes(values)
        is_rounding = (most > least) & np.isfinite(most - least) & ~differ(least, most)
    return np.where(is_rounding & ~np.isnan(values), least, values) if is_rounding.any() else values


def _filled_with_means(values: Floats) -> Floats:
    gaps = np.isnan(values)
    # Measured from the smallest value, the mean of a constant column is exact and the column stays constant.
    least = np.nan_to_num(np.fmin.reduce(values, axis=0))
    return np.where(gaps, least + np.nansum(values - least, axis=0) / np.maximum((~gaps).sum(axis=0), 1), values)
