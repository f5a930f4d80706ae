"""Estimates for the gaps in a matrix."""

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.maths.columns import column_means

FILLING = "Filling missing values"
_MOST_ROUNDS = 200
_SETTLED = 1e-4  # the root mean square move of the filled values, in standard deviations
_SPARE_AXES = 5
_LEAST_NOISE = 1e-9


def medians(values: Floats, progress: Progress) -> Floats:
    """By sorting, which puts gaps last: `nanmedian` loops over the columns in Python."""
    medians = np.empty(values.shape[1])
    step = max(2**20 // len(values), 1)
    for start in range(0, len(medians), step):
        progress(start / len(medians), FILLING)
        ordered = np.array(values[:, start : start + step].T, order="C")
        ordered.sort()
        count, columns = (~np.isnan(ordered)).sum(axis=1), np.arange(len(ordered))
        medians[start : start + step] = ordered[columns, (count - 1) // 2] / 2 + ordered[columns, count // 2] / 2
    return medians


def iterated_pca(standard: Floats, count: int, progress: Progress) -> tuple[Floats, Floats, float]:
    """Fit components, fill the gaps from them, and repeat: the mean, loadings and noise at which that settles."""
    n_rows, n_columns = standard.shape
    gaps = np.isnan(standard)
    complete = np.where(gaps, 0, standard)
    axes = np.random.default_rng(0).standard_normal((n_columns, min(count + _SPARE_AXES, n_columns)))
    before = np.zeros_like(standard)
    for done in range(_MOST_ROUNDS):
        progress(None, f"{FILLING}, round {done + 1}")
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
        fitted = mean + expected_values(standard - mean, loadings, noise)
        np.copyto(complete, fitted, where=gaps)
        move = (fitted - before)[gaps] if gaps.any() else fitted - before
        if np.mean(move**2) < _SETTLED**2:
            break
        before = fitted
    return mean, loadings, noise


def expected_values(standard: Floats, loadings: Floats, noise: float) -> Floats:
    """What probabilistic PCA expects of each row, given the values that it has. The noise curbs overfitting."""
    present = ~np.isnan(standard)
    count = loadings.shape[1]
    products = (loadings[:, :, None] * loadings[:, None, :]).reshape(len(loadings), -1)
    gram = (present.astype(np.float64) @ products).reshape(-1, count, count) + noise * np.eye(count)
    scores = np.linalg.solve(gram, (np.where(present, standard, 0) @ loadings)[:, :, None])
    return scores[:, :, 0] @ loadings.T
