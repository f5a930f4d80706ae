"""How far a row lies from the model: within its plane (Hotelling's T²) and off it (Q)."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.moments import centred_chunks
from eigenlens_engine.maths.pca import PcaModel
from eigenlens_engine.maths.sampling import sampled_rows

LEVELS = (0.95, 0.99)
Limits = tuple[float, ...]  # at each of LEVELS
_TELLING = 300  # rows and columns, for the skewness
_FURTHEST = 2  # times the usual limit: distances near 0 must not put it out of reach


@dataclass(frozen=True, eq=False)
class Distances:
    t2: Floats
    q: Floats
    t2_limits: Limits
    q_limits: Limits

    @property
    def remoteness(self) -> Floats:
        """Each row's T² or Q, whichever is larger, as a multiple of its 95% limit."""
        return np.maximum(self.t2 / self.t2_limits[0], self.q / (self.q_limits[0] or np.inf))

    @property
    def facts(self) -> dict[str, object]:
        return {"t2": self.t2, "q": self.q, "t2_limit": self.t2_limits[0], "q_limit": self.q_limits[0]}

    def beyond(self, level: float) -> Bools:
        """The rows past either limit."""
        place = LEVELS.index(level)
        return (self.t2 > self.t2_limits[place]) | (self.q > self.q_limits[place])


def t2_and_q(model: PcaModel, values: Floats, progress: Progress = silent) -> tuple[Floats, Floats]:
    """Components past the rank have no variance to divide by, so they count as residual."""
    axes, spread = model.components[: model.rank], np.sqrt(model.explained_variance[: model.rank])
    t2, q = np.empty(len(values)), np.empty(len(values))
    with np.errstate(over="ignore", invalid="ignore"):
        for rows, chunk in centred_chunks(values, model.mean, progress, "Measuring distances"):
            chunk /= model.divisor
            scores = chunk @ axes.T
            chunk -= scores @ axes
            scores /= spread
            t2[rows], q[rows] = np.einsum("ij,ij->i", scores, scores), np.einsum("ij,ij->i", chunk, chunk)
    if not (np.isfinite(t2).all() and np.isfinite(q).all()):
        raise DataError("Some rows lie too far from the fitted data to measure. Check their values and units.")
    return t2, q


def new_row_distances(
    model: PcaModel, values: Floats, limits_of_q: Limits, progress: Progress, limits_of_t2: Limits = ()
) -> Distances:
    """Of rows that took no part in the fit. A Q that is only rounding error counts as 0."""
    t2, q = t2_and_q(model, values, progress)
    q = np.where(q > 1e-20 * model.total_variance * (1 + t2), q, 0)
    return Distances(t2, q, limits_of_t2 or t2_limits(model.n_samples, model.n_components, new_rows=True), limits_of_q)


def t2_limits(n_rows: int, count: int, *, new_rows: bool = False) -> Limits:
    from scipy.special import fdtri

    factor = count * (n_rows - 1) / (n_rows - count) * ((n_rows + 1) / n_rows if new_rows else 1)
    return tuple(float(factor * fdtri(count, n_rows - count, level)) for level in LEVELS)


def q_limits(q: Floats) -> Limits:
    """Box's scaled χ², with the mean and variance of `q`. Jackson and Mudholkar's limit breaks on spectra."""
    from scipy.special import chdtri

    mean = float(q.mean())
    relative_variance = float(np.var(q / mean, ddof=1)) if mean else 0.0
    if relative_variance < 1e-18:
        return (mean * (1 + 1e-6),) * len(LEVELS)
    freedom = 2 / relative_variance
    return tuple(float(mean * chdtri(freedom, 1 - level) / freedom) for level in LEVELS)


def distance_parts(model: PcaModel, row: Floats) -> tuple[Floats, Floats]:
    """Each feature's part of one row's T² and of its Q, as signed roots: their squares sum to the two."""
    axes, scaled = model.components[: model.rank], model.scaled(row)
    scores = axes @ scaled
    return scores / np.sqrt(model.explained_variance[: model.rank]) @ axes, scaled - scores @ axes


def predicted_limits(distances: Floats, n_units: int, long_tailed: bool = False) -> Limits:
    """For one more row like these. Their cube roots are about normal, so Student's t allows for their being few.

    Skewed features give a longer tail, which the upper half of the logarithms describes.
    """
    from scipy.special import stdtrit

    roots = np.cbrt(distances)
    steps = stdtrit(n_units - 1, LEVELS) * np.sqrt(1 + 1 / n_units)
    limits = wider(tuple((roots.mean() + steps * roots.std(ddof=1)) ** 3), q_limits(distances))
    if not long_tailed or (middle := np.median(distances)) <= 0:
        return limits
    spread = np.sqrt(np.mean(np.log(distances[distances >= middle] / middle) ** 2))
    return wider(limits, tuple(np.minimum(middle * np.exp(steps * spread), _FURTHEST * np.array(limits))))


def wider(first: Limits, second: Limits) -> Limits:
    return tuple(map(float, np.maximum(first, second)))


def t2_chance(n_rows: int, count: int, limit: float) -> float:
    """The share of normal fitted rows past a limit. They pull the fit towards them, so few reach the F limit."""
    from scipy.special import betainc

    left = 1 - limit * n_rows / (n_rows - 1) ** 2
    return float(betainc((n_rows - count - 1) / 2, count / 2, left)) if left > 0 and count < n_rows - 1 else 0.0


def is_skewed(values: Floats) -> bool:
    """Whether the typical column is, by its deciles: a few outliers do not make it so."""
    values = values[np.ix_(*(sampled_rows(size, _TELLING) for size in values.shape))]
    low, middle, high = np.quantile(values, [0.1, 0.5, 0.9], axis=0)
    skews = np.divide(high + low - 2 * middle, high - low, out=np.ones_like(low), where=high > low)
    return bool(abs(np.median(skews)) > 0.2 + 2 / np.sqrt(values.size))
