"""Cell-wise cross-validation: each value of a held-out row is predicted from the rest of that row."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.components.resampling import FEWEST_ROWS, FOLDS, Measured
from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.pca import PcaModel, fit_pca
from eigenlens_engine.maths.sampling import sample_notices
from eigenlens_engine.settings.pca import Scale
from eigenlens_engine.validate.crossing import held_out

_MOST_COMPONENTS = 50
_LEAST_SLACK = 1e-6


@dataclass(frozen=True, eq=False)
class CellwiseValidation:
    count: int
    error: Floats  # with 0, 1, 2 ... components, as a share of the error of guessing each column's mean
    standard_error: Floats
    notices: tuple[Notice, ...]


def cellwise_validation(
    rows: Measured, fit: PcaModel, scale: Scale = "none", progress: Progress = silent
) -> CellwiseValidation | None:
    """None for a table too small to leave anything out of."""
    values, (n_rows, n_columns) = rows.unfilled(), rows.values.shape
    if rows.n_independent < FEWEST_ROWS or n_columns < 2 or not np.ptp(values, axis=0).any():
        return None
    most = min(n_columns - 1, n_rows - 2 - n_rows // FOLDS, _MOST_COMPONENTS)
    # Errors count in units of the whole table's spread, so that their squares neither overflow nor vanish.
    unit = fit.divisor * np.sqrt(fit.total_variance)

    def errors_of(training: Ints, test: Ints, _: Progress) -> Floats:
        known = values[training]
        if not np.ptp(known, axis=0).any():
            return _row_errors(values[test] - known[0], known[:0], 1 / unit, None, most).T
        model = fit_pca(known, min(most, len(known) - 1), scale)
        gaps = None if rows.gaps is None else rows.gaps[test]
        return _row_errors(
            model.scaled(values[test]), model.components[: model.rank], model.divisor / unit, gaps, most
        ).T

    errors = held_out(rows.splits(), errors_of, progress).predicted
    errors /= errors[:, 0].mean()
    error, standard_error = errors.mean(axis=0), errors.std(axis=0, ddof=1) / np.sqrt(rows.n_independent)
    best = np.argmin(error)
    count = int(np.argmax(error <= error[best] + standard_error[best] + 1e-15))
    return CellwiseValidation(count, error, standard_error, sample_notices("Cross-validation", n_rows, fit.n_samples))


def _row_errors(residual: Floats, axes: Floats, weights: Floats, gaps: Bools | None, most: int) -> Floats:
    """Leaving a cell out of the least-squares fit of its row divides its residual by one less its leverage."""

    def error(slack: Floats) -> Floats:
        return (residual if gaps is None else residual * ~gaps) ** 2 @ (weights / slack) ** 2

    slack = np.ones(residual.shape[1])
    errors = np.empty((most + 1, len(residual)))
    errors[:] = error(slack)
    for count, axis in enumerate(axes, start=1):
        residual -= np.outer(residual @ axis, axis)
        slack -= axis**2
        if slack.min() < _LEAST_SLACK:
            # A component of one column alone: the rest of the row cannot say anything about that cell.
            errors[count:] = errors[: count + 1].max(axis=0)
            break
        errors[count:] = error(slack)
    return errors
