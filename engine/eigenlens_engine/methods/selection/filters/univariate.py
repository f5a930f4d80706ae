"""Each feature against the target, by itself."""

from dataclasses import dataclass, replace

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.methods.selection.candidates.problem import Problem
from eigenlens_engine.methods.selection.filters.information import bin_target
from eigenlens_engine.settings.selection import Measure

_CELLS_AT_ONCE = 2**18


@dataclass(frozen=True, eq=False)
class Tested:
    values: Floats
    p: Floats
    q: Floats  # Benjamini–Hochberg, over all features


def measured(problem: Problem, measure: Measure, progress: Progress = silent) -> Floats:
    if measure == "f":
        return problem.f_scores(progress)
    if measure == "mi":
        return problem.information(progress)
    return (problem if measure == "pearson" else _ranked(problem, progress)).summary(progress).target_correlations()


def tested(problem: Problem, measure: Measure, progress: Progress = silent) -> Tested:
    from scipy import stats

    values = measured(problem, measure, progress)
    if measure == "mi":
        p = _g_test(problem, values)
    elif measure == "f":
        p = stats.f.sf(*problem.summary().f_test())
    else:
        correlations = problem.summary().correlations
        upper = correlations.degrees
        lower = np.maximum(correlations.count - 1 - upper, 1)
        p = stats.beta.sf(values**2, upper / 2, lower / 2)
        if (n_classes := len(problem.target.labels)) > 2:
            p = np.minimum(p * n_classes, 1)  # Bonferroni, for having taken the class that stands out most
    return Tested(values, p, stats.false_discovery_control(p))


def strongest_first(values: Floats) -> Ints:
    """Ties, also those that rounding has broken, go to the first column."""
    return np.argsort(-np.abs(values).astype(np.float32), kind="stable")


def _ranked(problem: Problem, progress: Progress) -> Problem:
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
    return Problem(replace(features, values=ranks), ranked_target)


def _g_test(problem: Problem, bits: Floats) -> Floats:
    """With Williams's correction, without which small samples get p-values that are too small."""
    from scipy.stats import chi2

    count = len(problem.target.values)
    margins = (problem.binned().level_sizes, np.bincount(bin_target(problem.target)))
    own, other = (np.maximum(np.count_nonzero(sizes, axis=-1) - 1, 1) for sizes in margins)
    first, second = (((sizes > 0) * count / np.maximum(sizes, 1)).sum(axis=-1) - 1 for sizes in margins)
    return chi2.sf(2 * count * np.log(2) * bits / (1 + first * second / (6 * count * own * other)), own * other)
