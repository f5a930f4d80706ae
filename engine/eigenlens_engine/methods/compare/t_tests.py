"""Welch's, the paired and the moderated t test, for many features and many labellings of the rows at once.

A labelling is a row of signs: the class of each sample, or the direction of each pair's difference. NaN is a gap.
"""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.picking.candidates.features import magnitudes_of, taming_factors

_ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class TTest:
    values: Floats  # 0 in the gaps
    squares: Floats
    present: Floats
    is_paired: bool
    is_moderated: bool

    @classmethod
    def of(cls, values: Floats, is_paired: bool, is_moderated: bool) -> "TTest":
        present = ~np.isnan(values)
        values = np.nan_to_num(values)
        sizes = magnitudes_of(values)
        # The moderated test compares the features' variances, so they must keep one scale.
        if (factors := taming_factors(sizes.max(keepdims=True) if is_moderated else sizes)) is not None:
            values *= factors
        if not is_paired:
            values = (values - values.sum(axis=0) / np.maximum(present.sum(axis=0), 1)) * present
        return cls(values, values**2, present.astype(np.float64), is_paired, is_moderated)

    def p(self, signs: Floats, least_t: float = 0) -> Floats:
        """Labellings by features. It is NaN where there is no test, and 1 below `least_t`, which saves time."""
        from scipy.special import stdtr

        with np.errstate(divide="ignore", invalid="ignore"):
            difference, error, degrees = self._paired(signs) if self.is_paired else self._unpaired(signs)
            t = np.abs(difference) / np.sqrt(np.where(error > 0, error, np.nan))
        p, is_wanted = np.where(np.isnan(t), np.nan, 1.0), t >= least_t
        p[is_wanted] = 2 * stdtr(np.broadcast_to(degrees, t.shape)[is_wanted], -t[is_wanted])
        return p

    def _paired(self, signs: Floats) -> tuple[Floats, Floats, Floats]:
        count = self.present.sum(axis=0)
        mean, variance = _moments(count, signs @ self.values, self.squares.sum(axis=0))
        degrees = np.broadcast_to(count - 1, mean.shape)
        if self.is_moderated:
            variance, degrees = _moderated(variance, degrees)
        return mean, variance / count, degrees

    def _unpaired(self, signs: Floats) -> tuple[Floats, Floats, Floats]:
        sides = np.vstack([signs > 0, signs < 0]).astype(np.float64)
        counts = sides @ self.present
        means, variances = _moments(counts, sides @ self.values, sides @ self.squares)
        (n, m), (own, other), difference = np.split(counts, 2), np.split(variances, 2), np.subtract(*np.split(means, 2))
        if self.is_moderated:
            variance, degrees = _moderated(((n - 1) * own + (m - 1) * other) / (n + m - 2), n + m - 2)
            return difference, variance * (1 / n + 1 / m), degrees
        error = own / n + other / m
        share = own / n / error
        return difference, error, 1 / (share**2 / (n - 1) + (1 - share) ** 2 / (m - 1))


def _moments(count: Floats, sums: Floats, squares: Floats) -> tuple[Floats, Floats]:
    mean = sums / count
    spread = squares - sums * mean
    return mean, np.where(count > 1, np.where(spread > _ROUNDING * squares, spread, 0) / (count - 1), np.nan)


def _moderated(variances: Floats, degrees: Floats) -> tuple[Floats, Floats]:
    """Each variance drawn towards that of all features, and the degrees of freedom that this gains (Smyth, 2004)."""
    variances, degrees = variances.copy(), degrees.copy()
    for own, own_degrees in zip(variances, degrees, strict=True):
        is_known = ~np.isnan(own)
        if is_known.sum() < 2 or not own[is_known].any():
            continue
        known, counts = own[is_known], own_degrees[is_known]
        prior, weight = _prior(known, counts)
        own[is_known] = prior if np.isinf(weight) else (weight * prior + counts * known) / (weight + counts)
        own_degrees[is_known] = np.minimum(counts + weight, counts.sum())
    return variances, degrees


def _prior(variances: Floats, degrees: Floats) -> tuple[float, float]:
    """The scale and degrees of freedom of the F distribution whose logarithm has these variances' moments."""
    from scipy.optimize import brentq
    from scipy.special import digamma, zeta

    variances = np.maximum(variances, 1e-5 * (np.median(variances) or variances.mean()))
    halves, places = np.unique(degrees / 2, return_inverse=True)
    logs = np.log(variances) + (np.log(halves) - digamma(halves))[places]
    excess = logs.var(ddof=1) - zeta(2, halves)[places].mean()  # zeta(2, x) is the trigamma function
    if excess <= 1e-8:
        return float(variances.mean()), np.inf
    half = brentq(lambda x: zeta(2, x) - excess, 1e-4, 1e9)
    return float(np.exp(logs.mean() + digamma(half) - np.log(half))), 2 * half
