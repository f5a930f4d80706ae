"""Turning components or factors until each is made of few features."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.eigen import axis_signs

_MOST_SWEEPS = 1000
_SETTLED_ANGLE = 1e-10
_SETTLED_SLOPE = 1e-6
_ACTIVITY = "Rotating"


@dataclass(frozen=True, eq=False)
class Rotated:
    loadings: Floats  # features by rotated components, in order of falling variance; if oblique, the pattern
    rotation: Floats  # unrotated loadings times this give `loadings`
    notices: tuple[Notice, ...] = ()

    @property
    def correlations(self) -> Floats:
        """Among the rotated components."""
        return np.asarray(np.linalg.inv(self.rotation.T @ self.rotation))

    @property
    def structure(self) -> Floats:
        """Each feature's covariance with each rotated component."""
        return self.loadings @ self.correlations

    @property
    def variances(self) -> Floats:
        """They sum to the unrotated ones, also where the components are correlated."""
        return (self.loadings * self.structure).sum(axis=0)


def varimax(loadings: Floats, progress: Progress = silent) -> Rotated:
    """Kaiser's sweeps over pairs of components, on rows of unit length. Each pair's best angle is a closed form."""
    lengths = np.linalg.norm(loadings, axis=1)
    # A feature that the components miss altogether has only rounding to normalise.
    used = lengths > 1e-12 * lengths.max()
    axes = np.ascontiguousarray((loadings[used] / lengths[used, None]).T)
    rotation = np.eye(len(axes))
    for _ in range(_MOST_SWEEPS):
        progress(None, _ACTIVITY)
        if _sweep(axes, rotation) < _SETTLED_ANGLE:
            return _in_order(loadings, rotation.T)
    return _in_order(loadings, rotation.T, _unsettled("Varimax"))


def promax(loadings: Floats, progress: Progress = silent) -> Rotated:
    """Varimax, then the least-squares way to its loadings' fourth powers, as R's `promax`."""
    start = varimax(loadings, progress)
    slant = np.linalg.lstsq(start.loadings, start.loadings * np.abs(start.loadings) ** 3, rcond=None)[0]
    slant *= np.linalg.norm(np.linalg.inv(slant), axis=1)
    return _in_order(loadings, start.rotation @ slant, start.notices)


def oblimin(loadings: Floats, progress: Progress = silent) -> Rotated:
    """Direct quartimin by Jennrich's gradient projection. Starting from varimax avoids most local minima."""

    def judged(axes: Floats) -> tuple[float, Floats]:
        inverse = np.linalg.inv(axes)
        pattern = loadings @ inverse.T
        others = (pattern**2).sum(axis=1, keepdims=True) - pattern**2
        gradient = -(pattern.T @ (pattern * others) @ inverse).T
        return float(np.vdot(pattern**2, others)) / 4, gradient - axes * (axes * gradient).sum(axis=0)

    axes, step = varimax(loadings, progress).rotation, 1.0
    value, gradient = judged(axes)
    for _ in range(10 * _MOST_SWEEPS):
        progress(None, _ACTIVITY)
        if (slope := float(np.linalg.norm(gradient))) < _SETTLED_SLOPE:
            return _in_order(loadings, np.linalg.inv(axes).T.astype(float))
        step *= 4
        for _ in range(30):
            step /= 2
            tried = axes - step * gradient
            tried /= np.linalg.norm(tried, axis=0)
            if value - (there := judged(tried))[0] > step * slope**2 / 2:
                break
        axes, (value, gradient) = tried, there
    return _in_order(loadings, np.linalg.inv(axes).T.astype(float), _unsettled("Oblimin"))


def unrotated(loadings: Floats, progress: Progress = silent) -> Rotated:
    return _in_order(loadings, np.eye(loadings.shape[1]))


def _in_order(loadings: Floats, rotation: Floats, notices: tuple[Notice, ...] = ()) -> Rotated:
    turned = Rotated(loadings @ rotation, rotation)
    rotation = (rotation * axis_signs(turned.loadings.T))[:, np.argsort(-turned.variances, kind="stable")]
    return Rotated(loadings @ rotation, rotation, notices)


def _unsettled(name: str) -> tuple[Notice, ...]:
    return (Notice(f"{name.lower()}-unsettled", f"{name} did not settle. Rotate fewer components.", "warning"),)


def _sweep(axes: Floats, rotation: Floats) -> float:
    """Turn every pair of rows of both arrays in place, and give the largest angle."""
    largest, size = 0.0, axes.shape[1]
    for first, second in combinations(range(len(axes)), 2):
        squares = (axes[first] + 1j * axes[second]) ** 2
        pull = squares @ squares - squares.sum() ** 2 / size
        angle = float(np.angle(pull)) / 4 if abs(pull) > 1e-12 * size else 0.0
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        for rows in (axes, rotation):
            rows[[first, second]] = turn @ rows[[first, second]]
        largest = max(largest, abs(angle))
    return largest
