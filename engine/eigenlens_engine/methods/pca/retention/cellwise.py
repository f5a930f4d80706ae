"""Cell-wise cross-validation: each value of a held-out row is predicted from the rest of that row."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.pca import PcaModel, fit_pca
from eigenlens_engine.maths.sampling import affordable_sample, sample_notices

FEWEST_ROWS = 4
_FOLDS = 10
_MOST_COMPONENTS = 50
_LEAST_SLACK = 1e-6


@dataclass(frozen=True, eq=False)
class CellwiseValidation:
    count: int
    error: Floats  # with 0, 1, 2 ... components, as a share of the error of guessing each column's mean
    standard_error: Floats
    notices: tuple[Notice, ...]


def held_out_folds(scaled: Floats, count: int, progress: Progress = silent) -> Iterator[tuple[Ints, Floats, Floats]]:
    """For each fold: its rows, those rows centred on the other rows' mean, and the other rows' first axes."""
    folds = np.array_split(np.random.default_rng(0).permutation(len(scaled)), min(_FOLDS, len(scaled)))
    for number, rows in enumerate(folds):
        progress(number / len(folds), "Cross-validating")
        training = np.delete(scaled, rows, axis=0)
        if not np.ptp(training, axis=0).any():
            yield rows, scaled[rows] - training[0], scaled[:0]
            continue
        model = fit_pca(training, min(count, len(training) - 1))
        yield rows, scaled[rows] - model.mean, model.components[: model.rank]


def cellwise_validation(values: Floats, fit: PcaModel, progress: Progress = silent) -> CellwiseValidation | None:
    """None for a table too small to leave anything out of."""
    # In units of the total spread, so that squares of errors neither overflow nor vanish.
    scaled = fit.scaled(affordable_sample(values)) / np.sqrt(fit.total_variance)
    n_rows, n_columns = scaled.shape
    if n_rows < FEWEST_ROWS or n_columns < 2 or not np.ptp(scaled, axis=0).any():
        return None
    most = min(n_columns - 1, n_rows - 2 - n_rows // _FOLDS, _MOST_COMPONENTS)
    errors = np.empty((most + 1, n_rows))
    for rows, held_out, axes in held_out_folds(scaled, most, progress):
        errors[:, rows] = _row_errors(held_out, axes, most)
    errors /= errors[0].mean()
    error, standard_error = errors.mean(axis=1), errors.std(axis=1, ddof=1) / np.sqrt(n_rows)
    best = np.argmin(error)
    count = int(np.argmax(error <= error[best] + standard_error[best] + 1e-15))
    return CellwiseValidation(count, error, standard_error, sample_notices("Cross-validation", n_rows, len(values)))


def _row_errors(residual: Floats, axes: Floats, most: int) -> Floats:
    """Leaving a cell out of the least-squares fit of its row divides its residual by one less its leverage."""
    slack = np.ones(residual.shape[1])
    errors = np.empty((most + 1, len(residual)))
    errors[:] = np.einsum("ij,ij->i", residual, residual)
    for count, axis in enumerate(axes, start=1):
        residual -= np.outer(residual @ axis, axis)
        slack -= axis**2
        if slack.min() < _LEAST_SLACK:
            # A component of one column alone: the rest of the row cannot say anything about that cell.
            errors[count:] = errors[: count + 1].max(axis=0)
            break
        errors[count:] = residual**2 @ slack**-2
    return errors
