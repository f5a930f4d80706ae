"""Rankings by a model of all features at once: PLS's VIP, and the order in which a lasso or elastic net takes them in.

The features are standardised, and classes are fitted as 0/1 columns.
"""

import warnings

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.pls import fit_pls, scaling_of
from eigenlens_engine.picking.candidates.problem import Problem
from eigenlens_engine.validate.folds import Target

LASSO_SHARES = {"lasso": 1.0, "elastic-net": 0.5}  # of the penalty; the rest is ridge
_PENALTIES = np.geomspace(0.99, 0.001, 150).reshape(-1, 5)  # as shares of the least that keeps every feature out


def target_columns(target: Target) -> Floats:
    if not target.is_class:
        return target.values[:, None]
    return (target.values[:, None] == np.arange(len(target.labels) == 2, len(target.labels))).astype(np.float64)


def vip(problem: Problem, components: int, progress: Progress = silent) -> Floats:
    features = problem.features
    count = max(min(components, len(features.values) - 1, features.values.shape[1]), 1)
    model = fit_pls(features.values, target_columns(problem.target), count, "standard", progress=progress)
    return np.sqrt(features.layout.total(model.vip**2) / features.layout.widths)


def entry_penalties(problem: Problem, lasso_share: float, depth: int, progress: Progress = silent) -> Floats:
    """The penalty at which each feature first gets a weight, as a share of the first one's.

    The path is followed until `depth` features are in. The others get how near they are to entering by then.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import enet_path

    # Only the order matters, and `catch_warnings` would not be safe on a worker.
    warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn.linear_model._coordinate_descent")
    layout, values = problem.features.layout, scaling_of(problem.features.values, "standard")[2]
    targets = scaling_of(target_columns(problem.target), "standard")[2]

    def pulls(weights: Floats) -> Floats:
        return np.linalg.norm(values.T @ (targets - values @ weights.T), axis=1) / len(values)

    weights, entered = np.zeros((targets.shape[1], values.shape[1])), np.zeros(len(layout))
    pull = pulls(weights)
    if not (first := pull.max()):
        return entered
    for shares in _PENALTIES:
        progress(np.count_nonzero(entered) / depth, "Loosening the penalty")
        # Few features can enter in so short a stretch. If one that was passed over should have, it is done again.
        near = weights.any(axis=0) | (pull >= 0.8 * shares[-1] * first)
        while near.any():
            start = np.asfortranarray(weights[:, near])
            path = enet_path(
                values[:, near],
                targets if len(weights) > 1 else targets[:, 0],
                l1_ratio=lasso_share,
                alphas=shares * first / lasso_share,
                tol=1e-6,
                coef_init=start if len(weights) > 1 else start[0],
            )[1].reshape(len(weights), -1, len(shares))
            weights[:, near] = path[..., -1]
            if not (missed := ~near & ((pull := pulls(weights)) > shares[-1] * first)).any():
                break
            near |= missed
        for share, own in zip(shares, path.T, strict=True):
            sizes = np.zeros(values.shape[1])
            sizes[near] = np.linalg.norm(own, axis=1)
            sizes = layout.total(sizes)
            # Of those that enter in one step, the one with more weight came first.
            entered = np.where((entered == 0) & (sizes > 0), share * (1 + 0.01 * sizes / (sizes.max() or 1)), entered)
        if np.count_nonzero(entered) >= min(depth, len(layout)):
            break
    waiting = np.minimum(np.maximum.reduceat(pull, layout.starts) / first, shares[-1])
    return np.where(entered > 0, entered, waiting)
