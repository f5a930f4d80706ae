"""Fisher's discriminant: the directions along which the classes lie furthest apart, for their spread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.errors import DataError, LimitError, SettingsError
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.eigen import axis_signs
from eigenlens_engine.maths.moments import Moments, centred_chunks, check_squares, class_moments, rough_centre

MOST_SHORT_SIDE = 10_000
# A spread within the classes counts as at least this share of the whole spread, so that a perfect separator gets a
# large weight instead of a division by zero.
_LEAST_SPREAD = 1e-4
_MOST_SCATTER_CELLS = 2**25
_ACTIVITY = "Finding the discriminants"

# Takes the class means in units of the within-class spread, and the shrinkage; applies the inverse covariance.
Solve = Callable[[Floats, float], Floats]


@dataclass(frozen=True, eq=False)
class LdaModel:
    """Scores are centred on the mean of all rows and have unit variance within the classes, before any shrinkage."""

    counts: Ints
    mean: Floats
    spread: Floats  # each feature's pooled standard deviation within the classes
    coefficients: Floats  # one row a discriminant; the largest standardised coefficient of each is positive
    separation: Floats  # the variance between the classes along each discriminant
    centres: Floats  # classes by discriminants
    shrinkage: float
    perfect: Bools  # the features that vary only between the classes

    @property
    def explained_variance_ratio(self) -> Floats:
        return self.separation / self.separation.sum()

    @property
    def standardised_coefficients(self) -> Floats:
        return self.coefficients * self.spread

    @property
    def is_perfect(self) -> bool:
        """Whether some direction has next to no spread within the classes."""
        return bool(self.perfect.any() or self.separation[:1].sum() > 0.01 / _LEAST_SPREAD**2)

    def transform(self, values: Floats, progress: Progress = silent) -> Floats:
        scores = np.empty((len(values), len(self.coefficients)))
        for rows, chunk in centred_chunks(values, self.mean, progress, "Computing scores"):
            np.matmul(chunk, self.coefficients.T, out=scores[rows])
        return scores

    def classify(self, scores: Floats) -> Ints:
        """The most probable class of each row, with the classes' shares of the fitted rows as priors."""
        present = np.flatnonzero(self.counts)
        centres = self.centres[present]
        offsets = np.log(self.counts[present]) - (centres**2).sum(axis=1) / 2
        parts = np.array_split(scores, len(scores) // 10_000 + 1)
        return present[np.concatenate([np.argmax(part @ centres.T + offsets, axis=1) for part in parts])]


def fit_lda(
    values: Floats, codes: Ints, n_classes: int, shrinkage: float | None = None, progress: Progress = silent
) -> LdaModel:
    """Fit finite rows of known class. A `shrinkage` of None shrinks where the rows are too few for the features."""
    n_rows, n_columns = values.shape
    if min(n_rows, n_columns) > MOST_SHORT_SIDE:
        raise LimitError(
            f"Fisher's discriminant takes at most {MOST_SHORT_SIDE:,} features when there are more rows than that. "
            "Select some features first."
        )
    # Overflow is looked for once, in the variances.
    with np.errstate(over="ignore", invalid="ignore"):
        if n_rows > n_columns and n_classes * n_columns**2 <= _MOST_SCATTER_CELLS:
            return lda_from_moments(class_moments(values, codes, n_classes, progress), shrinkage, progress)
        return _from_rows(values, codes, n_classes, shrinkage, progress)


def lda_from_moments(
    classes: Sequence[Moments], shrinkage: float | None = None, progress: Progress = silent
) -> LdaModel:
    """The route for tall data, which needs only each class's moments. A class may be empty."""
    counts, means = np.array([part.count for part in classes]), np.array([part.mean for part in classes])
    scatter = sum((part.scatter for part in classes[1:]), classes[0].scatter)
    summary = _Classes.of(counts, means, np.diag(scatter))
    progress(None, _ACTIVITY)
    return _from_scatter(summary, scatter, shrinkage)


@dataclass(frozen=True, eq=False)
class _Classes:
    counts: Ints
    mean: Floats
    offsets: Floats  # of each class's mean from `mean`
    spread: Floats
    perfect: Bools
    freedom: int

    @staticmethod
    def of(counts: Ints, means: Floats, within_squares: Floats) -> "_Classes":
        n_rows, n_present = int(counts.sum()), int(np.count_nonzero(counts))
        if not n_rows:
            raise DataError("No row has a class.")
        # Measured from one class, the offsets of a constant column are exactly 0.
        anchor = means[np.argmax(counts)]
        steps = np.where(counts[:, None] > 0, means - anchor, 0)
        shift = counts @ steps / n_rows
        offsets, freedom = steps - shift, max(n_rows - n_present, 1)
        within = np.maximum(within_squares, 0) / freedom
        least = (within + counts @ offsets**2 / n_rows) * _LEAST_SPREAD**2
        check_squares(least)
        spread = np.sqrt(np.maximum(within, least))
        return _Classes(counts, anchor + shift, offsets, np.where(spread > 0, spread, 1), within < least, freedom)


def _from_rows(values: Floats, codes: Ints, n_classes: int, shrinkage: float | None, progress: Progress) -> LdaModel:
    """The route for wide data, which works with the rows' inner products and never a features-by-features matrix."""
    counts, means = np.bincount(codes, minlength=n_classes), np.zeros((n_classes, values.shape[1]))
    residuals = np.empty(values.shape)
    for code in np.flatnonzero(counts):
        progress(code / n_classes, _ACTIVITY)
        rows = values[codes == code]
        centre = rough_centre(rows)
        means[code] = centre + (rows - centre).mean(axis=0)
        residuals[codes == code] = rows - means[code]
    classes = _Classes.of(counts, means, np.einsum("ij,ij->j", residuals, residuals))
    if len(values) > values.shape[1]:
        return _from_scatter(classes, residuals.T @ residuals, shrinkage)
    residuals /= classes.spread * np.sqrt(classes.freedom)
    gram = residuals @ residuals.T
    progress(None, _ACTIVITY)

    def solve(targets: Floats, amount: float) -> Floats:
        # Woodbury's identity for the inverse of amount · I + (1 - amount) · residualsᵀ residuals.
        mixtures = np.linalg.solve((1 - amount) * gram + amount * np.eye(len(gram)), residuals @ targets.T)
        return (targets - (1 - amount) * mixtures.T @ residuals) / amount

    return _discriminants(classes, solve, _shrinkage(shrinkage, classes, gram))


def _from_scatter(classes: _Classes, scatter: Floats, shrinkage: float | None) -> LdaModel:
    correlation = scatter / classes.spread / classes.spread[:, None] / classes.freedom

    def solve(targets: Floats, amount: float) -> Floats:
        shrunk = (1 - amount) * correlation
        shrunk[np.diag_indices_from(shrunk)] += amount or classes.perfect
        variances, axes = np.linalg.eigh(shrunk)
        # Repeated columns leave directions with no spread at all. The class means have none there either.
        return targets @ axes / np.maximum(variances, _LEAST_SPREAD**2) @ axes.T

    return _discriminants(classes, solve, _shrinkage(shrinkage, classes, correlation))


def _shrinkage(asked: float | None, classes: _Classes, products: Floats) -> float:
    """`products` has the eigenvalues of the within-class correlation matrix."""
    if asked is not None and not 0 <= asked <= 1:
        raise SettingsError(f"Shrinkage lies between 0 and 1, so {asked} will not do.")
    size, freedom = len(classes.mean), classes.freedom
    if asked or (size <= freedom if asked == 0 else 2 * size <= freedom or size == 1):
        return asked or 0.0
    # The oracle-approximating estimate of Chen and others, which needs no more than these two traces.
    trace, trace_of_square = float(np.trace(products)), float(np.vdot(products, products))
    excess = (freedom + 1 - 2 / size) * (trace_of_square - trace**2 / size)
    return min(((1 - 2 / size) * trace_of_square + trace**2) / excess, 1.0) if excess > 0 else 1.0


def _discriminants(classes: _Classes, solve: Solve, shrinkage: float) -> LdaModel:
    """All discriminants lie in the span of the solved class means, so the eigenproblem is classes by classes."""
    weighted = classes.offsets / classes.spread * np.sqrt(classes.counts / classes.counts.sum())[:, None]
    solved = solve(weighted, shrinkage)
    separation, mixtures = np.linalg.eigh(weighted @ solved.T)
    most = min(int(np.count_nonzero(classes.counts)) - 1, len(classes.mean))
    separation, mixtures = separation[::-1][:most], mixtures.T[::-1][:most]
    real = separation > max(1e-14 * separation[:1].sum(), 1e-24)
    axes = mixtures[real] @ solved / np.sqrt(separation[real])[:, None]
    coefficients = axes * axis_signs(axes)[:, None] / classes.spread
    centres = classes.offsets @ coefficients.T
    return LdaModel(
        classes.counts,
        classes.mean,
        classes.spread,
        coefficients,
        separation[real],
        centres,
        shrinkage,
        classes.perfect,
    )
