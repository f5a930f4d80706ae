"""Exact t-SNE for up to a few thousand points.

At that size, whole-matrix steps are quicker than scikit-learn's tree, and they can be cancelled.
"""

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.progress import Progress, silent

Singles = NDArray[np.float32]

_BISECTIONS = 20
_LOG_PRECISION_REACH = 40.0  # either side of 1 / the median squared distance
_ITERATIONS, _EARLY_ITERATIONS = 500, 150
_ROWS_AT_ONCE = 64  # stays in the processor's cache
_EXAGGERATION = 12.0


def affinities(squares: Floats, perplexity: float, progress: Progress = silent) -> Floats:
    """Symmetric neighbour probabilities that sum to 1. Each point's Gaussian is as wide as gives that perplexity."""
    count = len(squares)
    others = ~np.eye(count, dtype=bool)
    squares = squares[others].reshape(count, -1)
    squares /= np.median(squares) or 1
    squares = np.minimum(squares - squares.min(axis=1, keepdims=True), 1e15).astype(np.float32)
    log_precision, step = np.zeros((count, 1), np.float32), _LOG_PRECISION_REACH
    for _ in range(_BISECTIONS):
        progress(None, "Starting t-SNE")
        # Capped, since weights that underflow are slow to compute with.
        exponents = np.minimum(squares * np.exp(log_precision), 60)
        weights = np.exp(-exponents)
        total = weights.sum(axis=1, keepdims=True)
        entropy = np.log(total) + np.einsum("ij,ij->i", weights, exponents)[:, None] / total
        step /= 2
        log_precision += np.where(entropy > np.log(perplexity), step, -step)
    conditional = np.zeros((count, count))
    conditional[others] = (weights / total).ravel()
    return (conditional + conditional.T) / (2 * count)


def _gradient(wanted: Singles, places: Singles, exaggeration: float) -> Singles:
    squares, ones = np.sum(places**2, axis=1, keepdims=True), np.ones((len(places), 1), np.float32)
    # The product of these two is 1 + the squared distances.
    left, right = np.hstack([places, squares + 1, ones]), np.vstack([-2 * places.T, ones.T, squares.T])
    extended = np.hstack([places, ones])
    pull, push, total = np.empty_like(extended), np.empty_like(extended), 0.0
    for first in range(0, len(places), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        nearness = left[rows] @ right
        np.divide(1, nearness, out=nearness)
        np.fill_diagonal(nearness[:, first:], 0)
        total += float((nearness @ ones).sum())
        pull[rows] = (wanted[rows] * nearness) @ extended
        push[rows] = np.square(nearness, out=nearness) @ extended
    forces = exaggeration * pull - push / total
    return 4 * (forces[:, 2:] * places - forces[:, :2])


def tsne(squares: Floats, start: Floats, perplexity: float, progress: Progress = silent) -> Floats:
    """Places in the plane for these squared distances, by descent from `start` with momentum and gains."""
    wanted = np.maximum(affinities(squares, perplexity, progress), 1e-12).astype(np.float32)
    places = start.astype(np.float32)
    velocity, gains = np.zeros_like(places), np.ones_like(places)
    for iteration in range(_ITERATIONS):
        progress(iteration / _ITERATIONS, "Running t-SNE")
        exaggeration, momentum = (_EXAGGERATION, 0.5) if iteration < _EARLY_ITERATIONS else (1.0, 0.8)
        gradient = _gradient(wanted, places, exaggeration)
        gains = np.maximum(np.where(velocity * gradient < 0, gains + 0.2, gains * 0.8), 0.01)
        rate = len(places) / exaggeration / 4  # with a larger step, the attraction would overshoot
        velocity = momentum * velocity - rate * gains * gradient
        places += velocity
        places -= places.mean(axis=0)
    return places.astype(np.float64)
