"""The leading eigenpairs of a symmetric matrix, and the sign rule for axes."""

import numpy as np

from eigenlens_engine.arrays import Floats
from eigenlens_engine.progress import Progress, silent

_LANCZOS_MIN_SIZE = 1000
_LANCZOS_MAX_SHARE = 0.05
_ACTIVITY = "Finding the components"


def leading_eigenpairs(matrix: Floats, count: int, progress: Progress = silent) -> tuple[Floats, Floats]:
    """Eigenvalues, falling, and eigenvectors as rows, to machine precision.

    There are `count` vectors. There are all the eigenvalues where they come for free, else `count`.
    """
    progress(None, _ACTIVITY)
    if len(matrix) >= _LANCZOS_MIN_SIZE and count <= _LANCZOS_MAX_SHARE * len(matrix):
        values, vectors = _lanczos(matrix, count, progress)
    else:
        # numpy's routine releases the GIL; scipy's would freeze the window.
        values, vectors = np.linalg.eigh(matrix)
    return np.maximum(values[::-1], 0), np.ascontiguousarray(vectors.T[::-1][:count])


def _lanczos(matrix: Floats, count: int, progress: Progress) -> tuple[Floats, Floats]:
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

    def multiply(vector: Floats) -> Floats:
        progress(None, _ACTIVITY)
        return matrix @ vector

    operator = LinearOperator(matrix.shape, multiply, dtype=np.float64)
    start = np.random.default_rng(0).standard_normal(len(matrix))
    try:
        values, vectors = eigsh(operator, count, which="LA", v0=start, maxiter=50)
    except ArpackError:
        return np.linalg.eigh(matrix)
    return values, vectors


def axis_signs(axes: Floats) -> Floats:
    """For each row, the sign that makes its largest entry positive.

    Among entries that tie but for rounding, the first decides; otherwise the order of the rows could mirror a plot.
    """
    sizes = np.abs(axes)
    peaks = np.argmax(sizes >= sizes.max(axis=1, keepdims=True) * (1 - 1e-9), axis=1)
    return np.where(axes[np.arange(len(axes)), peaks] < 0, -1.0, 1.0)
