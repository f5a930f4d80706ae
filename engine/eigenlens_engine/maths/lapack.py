"""LAPACK's solver for a few eigenpairs, called so that other threads keep running.

numpy does not offer it, and scipy's wrapper holds the GIL, which would freeze the window. scipy also publishes the bare
routine (`cython_lapack`), and ctypes lets go of the GIL during a call.
"""

import ctypes
from collections.abc import Callable
from functools import cache

import numpy as np

from eigenlens_engine.core.arrays import Floats

_N_ARGUMENTS = 21
_WORK_A_ROW = 128  # enough for LAPACK's blocked reduction


@cache
def _dsyevr() -> Callable[..., None]:
    from scipy.linalg import cython_lapack

    capsule = cython_lapack.__pyx_capi__["dsyevr"]
    name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
    address_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * _N_ARGUMENTS)(address_of(capsule, name_of(capsule)))


def top_eigenpairs(matrix: Floats, count: int) -> tuple[Floats, Floats] | None:
    """Laid out as by `eigh`, or None if LAPACK fails."""
    size = len(matrix)

    def whole(value: int = 0, length: int = 1) -> np.ndarray:
        return np.full(length, value, dtype=np.intc)

    spoilt, values, vectors = np.array(matrix, np.float64, order="C"), np.empty(size), np.empty((count, size))
    work, whole_work, found, failure, zero = (
        np.empty(_WORK_A_ROW * size),
        whole(0, 10 * size),
        whole(),
        whole(),
        np.zeros(1),
    )
    arguments = [
        *(np.array(letter) for letter in (b"V", b"I", b"L")),  # with vectors, chosen by index, from the lower half
        *(whole(size), spoilt, whole(size)),
        *(zero, zero, whole(size - count + 1), whole(size), zero),  # the range of indices; the usual tolerance
        *(found, values, vectors, whole(size), whole(0, 2 * size)),
        *(work, whole(len(work)), whole_work, whole(len(whole_work)), failure),
    ]
    _dsyevr()(*(argument.ctypes.data for argument in arguments))
    return None if failure[0] or found[0] != count else (values[:count], vectors.T)
