"""Varimax: turn the kept components until each is made of few features."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from eigenlens_engine.components import pca_kept
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.eigen import axis_signs
from eigenlens_engine.methods.pca.meaning.quality import scaled_loadings, share
from eigenlens_engine.methods.pca.stages import pca_scores
from eigenlens_engine.stages import Run, stage

_MOST_COMPONENTS = 20
_MOST_SWEEPS = 1000
_SETTLED_ANGLE = 1e-10


@dataclass(frozen=True, eq=False)
class Varimax:
    loadings: Floats  # features by rotated components, in order of falling variance
    rotation: Floats  # unrotated loadings times this give `loadings`
    notices: tuple[Notice, ...] = ()

    @property
    def variances(self) -> Floats:
        return (self.loadings**2).sum(axis=0)


def varimax(loadings: Floats, progress: Progress = silent) -> Varimax:
    """Kaiser's sweeps over pairs of components, on rows of unit length. Each pair's best angle is a closed form."""
    lengths = np.linalg.norm(loadings, axis=1)
    # A feature that the components miss altogether has only rounding to normalise.
    used = lengths > 1e-12 * lengths.max()
    axes = np.ascontiguousarray(share(loadings[used], lengths[used, None]).T)
    rotation = np.eye(len(axes))
    notices: tuple[Notice, ...] = ()
    for _ in range(_MOST_SWEEPS):
        progress(None, "Rotating the components")
        if _sweep(axes, rotation) < _SETTLED_ANGLE:
            break
    else:
        notices = (Notice("varimax-unsettled", "Varimax did not settle. Rotate fewer components.", "warning"),)
    rotated = rotation @ loadings.T
    order = np.argsort(-(rotated**2).sum(axis=1), kind="stable")
    rotation = (rotation * axis_signs(rotated)[:, None])[order].T
    return Varimax(loadings @ rotation, rotation, notices)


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


@stage
def rotated(run: Run) -> Varimax:
    kept = pca_kept(run)
    if kept.rank > _MOST_COMPONENTS:
        run.note(Notice("varimax-first", f"Varimax rotates the first {_MOST_COMPONENTS} of the kept components."))
    return varimax(scaled_loadings(kept.first(min(kept.rank, _MOST_COMPONENTS))), run.progress)


def score_rotation(run: Run) -> Floats:
    """Scores times this give the rotated scores, which are uncorrelated and of unit variance."""
    rotation = rotated(run).rotation
    return rotation / np.sqrt(pca_kept(run).explained_variance[: len(rotation), None])


def rotated_scores(run: Run) -> Floats:
    rotation = score_rotation(run)
    return pca_scores(run, tuple(range(len(rotation)))) @ rotation
