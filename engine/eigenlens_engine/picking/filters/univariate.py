"""Each feature against the target, by itself."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.picking.candidates.problem import Problem
from eigenlens_engine.settings.selection import Measure

_CELLS_AT_ONCE = 2**18


def measured(problem: Problem, measure: Measure, progress: Progress = silent) -> Floats:
    if measure == "f":
        return problem.f_scores(progress)
    if measure == "mi":
        return problem.information(progress)
    return (problem if measure == "pearson" else ranked(problem, progress)).summary(progress).target_correlations()


def strongest_first(values: Floats) -> Ints:
    """Ties, also those that rounding has broken, go to the first column."""
    return np.argsort(-np.abs(values).astype(np.float32), kind="stable")


def ranked(problem: Problem, progress: Progress) -> Problem:
    from scipy.stats import rankdata

    features, target = problem.features, problem.target
    ranks = features.values.copy()
    numbers = features.layout.starts[features.layout.widths == 1]
    step = max(_CELLS_AT_ONCE // len(ranks), 1)
    for start in range(0, len(numbers), step):
        progress(start / len(numbers), "Ranking values")
        columns = numbers[start : start + step]
        ranks[:, columns] = rankdata(ranks[:, columns].T, axis=1).T
    ranked_target = target if target.is_class else replace(target, values=rankdata(target.values))
    return Problem(replace(features, values=ranks), ranked_target, problem.groups)
