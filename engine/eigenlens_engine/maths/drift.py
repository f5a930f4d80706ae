"""Smooth curves through the QC samples, no rougher than the evidence of all features supports.

Each feature is a Gaussian process over the run order, plus noise. A curve through mere noise would stamp its errors on
the samples and mark their batch. So the weights of the candidate processes, "no drift" among them, are learnt from all
features together, and each feature gets its posterior mean.
"""

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.maths.columns import means_and_deviations

_LENGTHS = (np.inf, 1.0, 0.3, 0.1)  # as shares of a batch's span; the first is a step between batches
_STRENGTHS = np.append(0, np.logspace(-1, 5, 13))  # the variance of the drift over that of the noise
_ROUNDS = 100
_LEAST_PRIOR = 1e-6  # so that a feature whose own evidence is overwhelming still gets its curve


def drift_curves(logs: Floats, times: Floats, batches: Ints) -> Floats:
    """The drift at each QC sample, about the feature's mean. `times` runs from 0 to 1 in each batch."""
    from scipy.linalg import helmert

    contrasts = helmert(len(logs)).T
    # A gap that is filled from its neighbours looks like drift, so the weights are learnt with the mean in its place.
    plain = np.where(np.isnan(logs), means_and_deviations(logs)[0], logs)
    free = contrasts.T @ np.hstack([plain, _interpolated(logs, plain, times, batches)])
    is_same, apart = batches[:, None] == batches, np.square(times[:, None] - times)
    fits, evidence = [], []
    for length in _LENGTHS:
        sizes, axes = np.linalg.eigh(contrasts.T @ (is_same * (1 + np.exp(-apart / (2 * length**2)))) @ contrasts)
        variances, along = 1 + _STRENGTHS[:, None] * np.maximum(sizes, 0), axes.T @ free
        misfit = np.log((1 / variances) @ np.square(along) + 1e-300)
        evidence.append(-(len(free) * misfit + np.log(variances).sum(axis=1, keepdims=True)) / 2)
        fits.append((contrasts @ axes, 1 - 1 / variances, along[:, logs.shape[1] :]))
    weights = np.split(_posterior(*np.hsplit(np.vstack(evidence), 2)), len(_LENGTHS))
    parts = (axes @ (gains.T @ weight * along) for (axes, gains, along), weight in zip(fits, weights, strict=True))
    return np.asarray(sum(parts))


def _posterior(of_prior: Floats, evidence: Floats) -> Floats:
    """Of each candidate for each feature, under the prior that makes all features likeliest."""
    likelihoods, prior = np.exp(of_prior - of_prior.max(axis=0)) + 1e-100, np.full(len(evidence), 1 / len(evidence))
    for _ in range(_ROUNDS):
        prior *= likelihoods @ (1 / (prior @ likelihoods)) / evidence.shape[1]
    weights = np.maximum(prior, _LEAST_PRIOR)[:, None] * np.exp(evidence - evidence.max(axis=0))
    return np.asarray(weights / weights.sum(axis=0))


def _interpolated(logs: Floats, plain: Floats, times: Floats, batches: Ints) -> Floats:
    """A gap lies between its neighbours in the batch, or else stays as in `plain`. Each batch is in order of time."""
    filled = plain.copy()
    for rows in (np.flatnonzero(batches == batch) for batch in np.unique(batches)):
        gaps = np.isnan(logs[rows])
        for column in np.flatnonzero(gaps.any(axis=0) & ~gaps.all(axis=0)):
            known, lacking = rows[~gaps[:, column]], rows[gaps[:, column]]
            filled[lacking, column] = np.interp(times[lacking], times[known], logs[known, column])
    return filled
