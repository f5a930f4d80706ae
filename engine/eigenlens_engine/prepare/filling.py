"""Filling missing values, in a way that is learnt from some rows and can be applied to others."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.columns import column_means, extremes, means_and_deviations, spread_rows
from eigenlens_engine.maths.moments import chunk_rows
from eigenlens_engine.settings.preparation import Preparation

MOST_DONORS = 5_000
MOST_PCA_ROWS = 20_000
_MOST_ROUNDS = 200
_SETTLED = 1e-4  # the root mean square move of the filled values, in standard deviations
_SPARE_AXES = 5
_LEAST_NOISE = 1e-9
_FARTHEST = 1e100  # in standard deviations: its square is still finite
_ACTIVITY = "Filling missing values"


@dataclass(frozen=True, eq=False)
class Filler:
    """A gap gets `centre`, moved in units of `scale` by the nearest `donors` or by the model in `loadings`."""

    centre: Floats
    scale: Floats | None = None
    donors: Floats | None = None  # standardised rows, with their own gaps
    n_neighbours: int = 0
    loadings: Floats | None = None  # columns x components
    noise: float = 0.0  # the variance that the components leave

    def filled(self, values: Floats, progress: Progress = silent) -> Floats:
        """A copy without gaps."""
        result = np.array(values)
        step = chunk_rows(values.shape[1] if self.donors is None else len(self.donors))
        for start in range(0, len(values), step):
            progress(start / len(values), _ACTIVITY)
            chunk = result[start : start + step]
            gaps = np.isnan(chunk)
            if self.scale is None:
                np.copyto(chunk, self.centre, where=gaps)
            elif (rows := gaps.any(axis=1)).any():
                with np.errstate(over="ignore"):
                    standard = np.clip((chunk[rows] - self.centre) / self.scale, -_FARTHEST, _FARTHEST)
                    chunk[gaps] = np.nan_to_num(self.centre + self.scale * self._estimates(standard))[gaps[rows]]
        return result

    def _estimates(self, standard: Floats) -> Floats:
        if self.loadings is not None:
            return _expected_values(standard, self.loadings, self.noise)
        from sklearn.impute import KNNImputer

        imputer = KNNImputer(n_neighbors=self.n_neighbours, keep_empty_features=True).fit(self.donors)
        # The imputer leaves a gap, or a zero, where no donor has a value; either is the mean.
        return np.nan_to_num(imputer.transform(standard))


def fit_filler(values: Floats, means: Floats, settings: Preparation, progress: Progress = silent) -> Filler:
    """`means` are the `column_means` of `values`, in which every column has at least one value."""
    gappy = np.isnan(means)
    if settings.missing == "median":
        return Filler(_medians(values, progress))
    if settings.missing == "half-minimum":
        least, _ = extremes(values)
        positive = np.min(values, axis=0, where=values > 0, initial=np.inf)
        # Half of a negative minimum would lie above it, among the values that were detected.
        return Filler(np.where((least < 0) | np.isinf(positive), least, positive / 2))
    if settings.missing not in ("neighbours", "pca"):
        centre = means.copy()
        if gappy.any():
            centre[gappy] = means_and_deviations(values if gappy.all() else values[:, gappy])[0]
        return Filler(centre)
    centre, deviation = means_and_deviations(values)
    scale = np.where(deviation > 0, deviation, 1.0)
    rows = spread_rows(len(values), MOST_DONORS if settings.missing == "neighbours" else MOST_PCA_ROWS)
    standard = (values[rows] - centre) / scale
    if settings.missing == "neighbours":
        return Filler(centre, scale, donors=standard, n_neighbours=max(settings.fill_neighbours, 1))
    count = min(settings.fill_components, int((deviation > 0).sum()) - 1, len(standard) - 2)
    if count < 1:
        return Filler(centre)
    shift, loadings, noise = _iterated_pca(standard, count, progress)
    loadings[deviation == 0] = 0
    return Filler(centre + shift * deviation, scale, loadings=loadings, noise=noise)


def _medians(values: Floats, progress: Progress) -> Floats:
    """By sorting, which puts gaps last: `nanmedian` loops over the columns in Python."""
    medians = np.empty(values.shape[1])
    step = max(2**20 // len(values), 1)
    for start in range(0, len(medians), step):
        progress(start / len(medians), _ACTIVITY)
        ordered = np.array(values[:, start : start + step].T, order="C")
        ordered.sort()
        count, columns = (~np.isnan(ordered)).sum(axis=1), np.arange(len(ordered))
        medians[start : start + step] = ordered[columns, (count - 1) // 2] / 2 + ordered[columns, count // 2] / 2
    return medians


def _iterated_pca(standard: Floats, count: int, progress: Progress) -> tuple[Floats, Floats, float]:
    """Fit components, fill the gaps from them, and repeat: the mean, loadings and noise at which that settles."""
    n_rows, n_columns = standard.shape
    gaps = np.isnan(standard)
    complete = np.where(gaps, 0, standard)
    axes = np.random.default_rng(0).standard_normal((n_columns, min(count + _SPARE_AXES, n_columns)))
    before = np.zeros_like(standard)
    for done in range(_MOST_ROUNDS):
        progress(None, f"{_ACTIVITY}, round {done + 1}")
        mean = column_means(complete)
        centred = complete - mean
        # The axes move little from round to round, so one power step from the last ones replaces a decomposition.
        axes = np.linalg.qr(centred.T @ (centred @ axes)).Q
        scores = centred @ axes
        variances, turn = np.linalg.eigh(scores.T @ scores / (n_rows - 1))
        variances, turn = variances[-count:], turn[:, -count:]
        total = np.einsum("ij,ij->", centred, centred) / (n_rows - 1)
        noise = max(float(total - variances.sum()) / (n_columns - count), _LEAST_NOISE)
        loadings = axes @ turn * np.sqrt(np.maximum(variances - noise, 0))
        fitted = mean + _expected_values(standard - mean, loadings, noise)
        np.copyto(complete, fitted, where=gaps)
        move = (fitted - before)[gaps] if gaps.any() else fitted - before
        if np.mean(move**2) < _SETTLED**2:
            break
        before = fitted
    return mean, loadings, noise


def _expected_values(standard: Floats, loadings: Floats, noise: float) -> Floats:
    """What probabilistic PCA expects of each row, given the values that it has. The noise curbs overfitting."""
    present = ~np.isnan(standard)
    count = loadings.shape[1]
    products = (loadings[:, :, None] * loadings[:, None, :]).reshape(len(loadings), -1)
    gram = (present.astype(np.float64) @ products).reshape(-1, count, count) + noise * np.eye(count)
    scores = np.linalg.solve(gram, (np.where(present, standard, 0) @ loadings)[:, :, None])
    return scores[:, :, 0] @ loadings.T
