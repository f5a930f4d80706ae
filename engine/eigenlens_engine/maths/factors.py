"""Maximum-likelihood factor analysis of a correlation matrix, and the checks that go with it."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.progress import Progress, silent

LEAST_UNIQUENESS = 0.005  # as in R's factanal
SINGULAR = 1e-8  # an eigenvalue of the correlations
_SHUFFLES = 200
_MOST_SHUFFLED_CELLS = 200_000
_FURTHER_STARTS = 4
_MOST_RESTARTED_ITEMS = 100


@dataclass(frozen=True)
class ChiSquared:
    value: float
    freedom: int
    least_p: float = 0.0  # by shuffling, where the χ² distribution may be too hopeful

    @property
    def p(self) -> float:
        from scipy.special import chdtrc

        return max(float(chdtrc(self.freedom, self.value)), self.least_p)


@dataclass(frozen=True, eq=False)
class FactorFit:
    loadings: Floats  # items by factors, unrotated
    uniquenesses: Floats
    has_converged: bool


def model_freedom(n_items: int, count: int) -> int:
    return ((n_items - count) ** 2 - n_items - count) // 2


def most_factors(n_items: int) -> int:
    """More would have more unknowns than there are correlations."""
    return max((count for count in range(n_items) if model_freedom(n_items, count) >= 0), default=0)


def fit_factors(correlations: Floats, count: int, progress: Progress = silent) -> FactorFit:
    """Jöreskog's way: for given uniquenesses the best loadings are eigenvectors, so only those are searched for."""
    from scipy.optimize import minimize

    def spectrum(uniquenesses: Floats) -> tuple[Floats, Floats]:
        values, vectors = np.linalg.eigh(correlations / np.sqrt(np.outer(uniquenesses, uniquenesses)))
        return values[::-1], vectors[:, ::-1]

    def misfit(logs: Floats) -> tuple[float, Floats]:
        progress(None, "Fitting the factors")
        values, vectors = spectrum(np.exp(logs))
        used = int(np.count_nonzero(values[:count] > 1))
        rest = values[used:]
        return float(np.sum(rest - np.log(rest) - 1)), vectors[:, used:] ** 2 @ (1 - rest)

    size = len(correlations)
    unexplained = 1 / np.diag(np.linalg.inv(correlations))
    # The likelihood can have several peaks, above all with too many factors.
    n_further = _FURTHER_STARTS * (size <= _MOST_RESTARTED_ITEMS)
    shares = [1 - count / size / 2, *np.random.default_rng(0).uniform(0.2, 1, (n_further, size))]
    starts = [np.log(np.maximum(share * unexplained, LEAST_UNIQUENESS)) for share in shares]
    bounds, options = [(np.log(LEAST_UNIQUENESS), 0)] * size, {"ftol": 1e-14, "gtol": 1e-8, "maxiter": 1000}
    tries = [minimize(misfit, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options) for start in starts]
    least = min(each.fun for each in tries)
    best = next(each for each in tries if each.fun < least + 1e-8)
    uniquenesses = np.exp(best.x)
    values, vectors = spectrum(uniquenesses)
    loadings = np.sqrt(uniquenesses)[:, None] * vectors[:, :count] * np.sqrt(np.maximum(values[:count] - 1, 0))
    return FactorFit(loadings, uniquenesses, best.nit < options["maxiter"])


def fit_test(values: Floats, fit: FactorFit, progress: Progress = silent) -> ChiSquared | None:
    """Of whether these factors are enough, with Bartlett's correction. None if they could fit anything."""
    (size, count), columns = fit.loadings.shape, _unit_columns(values)
    effective, freedom = len(values) - 1 - (2 * size + 5) / 6 - 2 * count / 3, model_freedom(size, count)
    if freedom < 1 or effective <= 0:
        return None
    modelled = fit.loadings @ fit.loadings.T + np.diag(fit.uniquenesses)
    ratio = np.linalg.solve(modelled, columns @ columns.T)
    misfit = max(float(ratio.trace() - np.linalg.slogdet(ratio)[1] - size), 0)
    residuals = np.linalg.solve(modelled, columns)  # what the factors leave of each item, but for its scale
    return _checked(effective * misfit, freedom, _unit_columns(residuals.T.astype(float)), progress)


def sphericity(values: Floats, progress: Progress = silent) -> ChiSquared | None:
    """Bartlett's test of whether the columns are correlated at all. None if their correlations are singular."""
    columns = _unit_columns(values)
    value, size = _bartlett(columns), len(columns)
    return None if np.isinf(value) else _checked(value, size * (size - 1) // 2, columns, progress)


def _unit_columns(values: Floats) -> Floats:
    """As rows, whose products are the correlations."""
    columns = np.ascontiguousarray((values - values.mean(axis=0)).T)
    return np.asarray(columns / np.linalg.norm(columns, axis=1, keepdims=True).clip(np.finfo(float).tiny))


def _bartlett(columns: Floats) -> float:
    (size, n_rows), eigenvalues = columns.shape, np.linalg.eigvalsh(columns @ columns.T)
    misfit = -float(np.log(eigenvalues).sum()) if eigenvalues[0] > SINGULAR else np.inf
    return max(n_rows - 1 - (2 * size + 5) / 6, 0.5) * max(misfit, 0)


def _checked(value: float, freedom: int, columns: Floats, progress: Progress) -> ChiSquared:
    """Skewed columns and few rows make χ² too large by chance. Shuffles show by how much."""
    from scipy.special import chdtrc

    random, draws = np.random.default_rng(0), []
    for _ in range(_SHUFFLES * (columns.size <= _MOST_SHUFFLED_CELLS)):
        progress(None, "Checking χ² on shuffled items")
        draws.append(_bartlett(random.permuted(columns, axis=1, out=columns)))
    chance = np.array([draw for draw in draws if np.isfinite(draw)])
    if not len(chance) or chance.var() == 0:
        return ChiSquared(value, freedom)
    stretch, n_pairs = chance.var() / chance.mean() / 2, len(columns) * (len(columns) - 1) / 2
    return ChiSquared(value, freedom, float(chdtrc(chance.mean() * freedom / n_pairs / stretch, value / stretch)))


def sampling_adequacy(correlations: Floats) -> tuple[float, Floats]:
    """Kaiser, Meyer and Olkin's measure, for all items and for each. Without any correlation it is one half."""
    inverse, is_pair = np.linalg.inv(correlations), ~np.eye(len(correlations), dtype=bool)
    partial = inverse / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
    plain, left = ((matrix**2 * is_pair).sum(axis=0) + 1e-24 for matrix in (correlations, partial))
    return float(plain.sum() / (plain.sum() + left.sum())), plain / (plain + left)


def cronbach_alpha(covariances: Floats) -> float:
    """NaN for fewer than two items."""
    size = len(covariances)
    return size / (size - 1) * float(1 - covariances.trace() / covariances.sum()) if size > 1 else np.nan
