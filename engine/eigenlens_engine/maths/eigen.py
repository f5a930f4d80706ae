"""The leading eigenpairs of a symmetric matrix, and the sign rule for axes."""

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.lapack import top_eigenpairs

_LANCZOS_MIN_SIZE = 1000
_LANCZOS_MAX_SHARE = 0.06
_LANCZOS_BUDGET = 0.25  # vectors for each row; spending them in vain and then asking LAPACK still beats all of `eigh`
_BLOCK = 16
_FIRST_LOOK = 5 * _BLOCK
_RESIDUAL = 3e-14  # of the largest eigenvalue
_ACTIVITY = "Finding the components"


def leading_eigenpairs(matrix: Floats, count: int, progress: Progress = silent) -> tuple[Floats, Floats]:
    """Eigenvalues, falling, and eigenvectors as rows, to machine precision.

    There are `count` vectors. There are all the eigenvalues where they come for free, else `count`.
    """
    is_few = len(matrix) >= _LANCZOS_MIN_SIZE and count <= _LANCZOS_MAX_SHARE * len(matrix)
    found = _block_lanczos(matrix, count, progress) if is_few else None
    progress(None, _ACTIVITY)
    if is_few and not found:
        found = top_eigenpairs(matrix, count)
    # numpy's routine releases the GIL; scipy's would freeze the window.
    values, vectors = found or np.linalg.eigh(matrix)
    return np.maximum(values[::-1], 0), np.ascontiguousarray(vectors.T[::-1][:count])


def _block_lanczos(matrix: Floats, count: int, progress: Progress) -> tuple[Floats, Floats] | None:
    """The top pairs, laid out as by `eigh`, or None where they cannot be vouched for.

    ARPACK reads the whole matrix for each vector. Sixteen at a time is more than twice as fast.
    """
    most = int(_LANCZOS_BUDGET * len(matrix)) // _BLOCK * _BLOCK
    basis, images = np.empty((most, len(matrix))), np.empty((most, len(matrix)))
    projected = np.zeros((most, most))
    block = np.random.default_rng(0).standard_normal((_BLOCK, len(matrix)))
    next_check = 3 * count + 2 * _BLOCK
    for start in range(0, most, _BLOCK):
        progress(None, _ACTIVITY)
        stop = start + _BLOCK
        # One pass leaves rounding errors along the basis, and the second removes them.
        for _ in range(2):
            block = np.linalg.qr((block - block @ basis[:start].T @ basis[:start]).T)[0].T
        basis[start:stop] = block
        images[start:stop] = block = block @ matrix
        projected[start:stop, :stop] = block @ basis[:stop].T
        if stop == _FIRST_LOOK and _ends_in_noise(matrix, projected[:stop, :stop], count):
            return None
        if stop >= min(next_check, most):
            next_check = round(1.2 * stop)
            values, mixtures = np.linalg.eigh(projected[:stop, :stop], UPLO="L")
            values, mixtures = values[-count:], np.ascontiguousarray(mixtures[:, -count:].T)
            vectors = mixtures @ basis[:stop]
            residuals = (mixtures @ images[:stop] - values[:, None] * vectors) / (values[-1] or 1)
            if np.linalg.norm(residuals, axis=1).max() <= _RESIDUAL:
                return (values, vectors.T) if _is_complete(values, vectors) else None
    return None


def _ends_in_noise(matrix: Floats, projected: Floats, count: int) -> bool:
    """Whether the last eigenvalue wanted is one of very many alike, which Lanczos is slow to tell apart.

    The trace and the norm give the sum and the sum of squares of those that remain after the largest few.
    """
    scale = np.trace(matrix) or 1
    largest = np.linalg.eigvalsh(projected, UPLO="L")[::-1][: min(count - 1, 3 * _BLOCK)] / scale
    total, squares = 1 - largest.sum(), np.vdot(matrix, matrix) / scale / scale - largest @ largest
    return bool(total > 1e-6 and total**2 > _LANCZOS_BUDGET * len(matrix) * squares)


def _is_complete(values: Floats, vectors: Floats) -> bool:
    """A block finds at most its own size in copies of one eigenvalue, so that many may mean that some were missed."""
    spans = values[_BLOCK - 1 :] - values[: max(len(values) - _BLOCK + 1, 0)]
    is_repeated = (spans <= 1e-6 * values[_BLOCK - 1 :]) & (values[_BLOCK - 1 :] > _RESIDUAL * values[-1])
    return not is_repeated.any() and np.allclose(vectors @ vectors.T, np.eye(len(vectors)), rtol=0, atol=1e-12)


def axis_signs(axes: Floats) -> Floats:
    """For each row, the sign that makes its largest entry positive.

    Among entries that tie but for rounding, the first decides; otherwise the order of the rows could mirror a plot.
    """
    sizes = np.abs(axes)
    peaks = np.argmax(sizes >= sizes.max(axis=1, keepdims=True) * (1 - 1e-9), axis=1)
    return np.where(axes[np.arange(len(axes)), peaks] < 0, -1.0, 1.0)
