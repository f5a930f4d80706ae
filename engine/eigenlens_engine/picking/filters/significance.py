"""Each feature's p-value: the textbook's, unless shuffled targets show that it is too small.

The formulas fail in the far tail, which is all that counts among many features, when values are skewed or mostly
equal and a class is small. So the shuffles of all features are pooled, which reaches that tail with a few hundred.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.sampling import sampled_rows
from eigenlens_engine.picking.candidates.problem import Problem
from eigenlens_engine.picking.filters.information import bin_target
from eigenlens_engine.picking.filters.univariate import measured, ranked
from eigenlens_engine.settings.selection import Measure
from eigenlens_engine.validate.chance import shuffles
from eigenlens_engine.validate.folds import Folds, Target

Statistics = Callable[[Floats], Floats]  # from `_as_columns` to shuffles by features

LEVEL = 0.05
_FEWEST_SHUFFLES, _MOST_SHUFFLES = 200, 2000
_MOST_DRAWS = 1_000_000
_MOST_PRODUCTS = 4e9
_MOST_CELLS = 2**21
_MOST_ROWS = 4000  # a shuffled statistic depends on the small classes, and hardly on the size of the large ones
_EQUAL = 1e-3  # the shuffles are summed in single precision


@dataclass(frozen=True, eq=False)
class Tested:
    p: Floats
    q: Floats  # Benjamini–Hochberg, over all features
    of_means: bool  # of each group of rows
    is_shuffled: bool  # or else the formula holds


def tested(problem: Problem, measure: Measure, values: Floats | None = None, progress: Progress = silent) -> Tested:
    """`values` are the measure's, if they are at hand and the rows are in no groups."""
    from scipy.stats import false_discovery_control

    means = _group_means(problem)
    units = means or problem
    p, statistic, degrees = _by_formula(
        units, measure, measured(units, measure, progress) if values is None else values
    )
    null = _shuffled(units, measure, degrees, progress)
    as_large = len(null) - np.searchsorted(null, _comparable(statistic * (1 - _EQUAL), degrees))
    expected = p * len(null)
    is_refuted = bool(((p < LEVEL) & (as_large > 1.25 * expected + 2 * np.sqrt(expected) + 2)).any())
    if is_refuted:
        p = np.maximum(p, (1 + as_large) / (1 + len(null)))
    return Tested(p, false_discovery_control(p), means is not None, is_refuted)


def _group_means(problem: Problem) -> Problem | None:
    """One row for each group, if each has one target."""
    if problem.groups is None:
        return None
    _, firsts, members, sizes = np.unique(problem.groups, True, True, True)
    if (problem.target.values != problem.target.values[firsts][members]).any():
        return None
    values = problem.features.values
    # About the first row, so that a constant stays one.
    sums = np.add.reduceat(values[np.argsort(members, kind="stable")] - values[0], np.cumsum(sizes) - sizes)
    return Problem(replace(problem.features, values=values[0] + sums / sizes[:, None]), problem.target.take(firsts))


def _by_formula(problem: Problem, measure: Measure, values: Floats) -> tuple[Floats, Floats, Floats]:
    """p, with the statistic on the scale of χ² and its degrees of freedom."""
    from scipy import stats

    count = len(problem.target.values)
    if measure == "mi":
        margins = (problem.binned().level_sizes, np.bincount(bin_target(problem.target)))
        own, other = (np.maximum(np.count_nonzero(sizes, axis=-1) - 1, 1) for sizes in margins)
        first, second = (((sizes > 0) * count / np.maximum(sizes, 1)).sum(axis=-1) - 1 for sizes in margins)
        g, williams = 2 * count * np.log(2) * values, 1 + first * second / (6 * count * own * other)
        return stats.chi2.sf(g / williams, own * other), g, own * other
    summary = problem.summary()
    count, own = count if measure == "spearman" else summary.correlations.count, summary.correlations.degrees
    if measure == "f":
        explained = problem.features.layout.total(summary.explained * summary.correlations.weights)
        return stats.f.sf(*summary.f_test()), count * explained, own * summary.target_degrees
    p = stats.beta.sf(values**2, own / 2, np.maximum(count - 1 - own, 1) / 2)
    # Bonferroni, for having taken the class that stands out most.
    n_classes = len(problem.target.labels)
    return np.minimum(p * n_classes, 1) if n_classes > 2 else p, count * values**2, own


def _comparable(statistic: Floats, degrees: Floats) -> Floats:
    """Wilson and Hilferty's normal form of χ², in which features of any degrees of freedom can be pooled."""
    variance = (2 / (9 * degrees)).astype(statistic.dtype)
    return (np.cbrt(statistic * (4.5 * variance)) - 1 + variance) / np.sqrt(variance)


def _shuffled(problem: Problem, measure: Measure, degrees: Floats, progress: Progress) -> Floats:
    """The statistics of all shuffles and features, ascending."""
    rows = _affordable_rows(problem)
    part = ranked(problem.take(rows), progress) if measure == "spearman" else problem.take(rows)
    target = part.target
    if measure == "mi":
        target = replace(target, values=(codes := bin_target(problem.target)[rows]), labels=("",) * (codes.max() + 1))
    n_classes = max(len(target.labels), 1)
    products = n_classes * (len(rows) + 50) * (problem.binned().n_levels if measure == "mi" else 1)
    features = sampled_rows(len(degrees), max(int(_MOST_PRODUCTS / _FEWEST_SHUFFLES / products), 1))
    count = min(_MOST_DRAWS / len(features), _MOST_PRODUCTS / 4 / products / (len(features) + 500))
    count = int(np.clip(count, _FEWEST_SHUFFLES, _MOST_SHUFFLES))
    targets = target.values[np.array(list(shuffles(target, Folds((), (), part.groups), count)))]
    if target.is_class:
        # In a tiny table some shuffles only rename the classes, and would pass real effects off as chance.
        pairs = np.sort(targets.astype(np.int32) * len(target.labels) + target.values, axis=1)
        targets = targets[np.count_nonzero(np.diff(pairs), axis=1) >= np.count_nonzero(target.class_sizes)]
    if measure == "mi":
        statistics = _informations(problem.binned().codes[features][:, rows])
    else:
        statistics = _squares(replace(part, features=part.features.only(features)), measure)
    step = max(_MOST_CELLS // (n_classes * max(len(rows), len(features))), 1)
    null: list[Floats] = [np.empty(0, np.float32)]
    for start in range(0, len(targets), step):
        progress(start / len(targets), "Shuffling the target")
        batch = _as_columns(target, targets[start : start + step])
        null.append(_comparable(statistics(batch), degrees[features]).ravel())
    return np.sort(np.concatenate(null))


def _affordable_rows(problem: Problem) -> Ints:
    target = problem.target
    rows = np.arange(len(target.values))
    if problem.groups is not None or len(rows) <= _MOST_ROWS:
        return rows
    classes = [rows[target.values == code] for code in range(len(target.labels))] or [rows]
    return np.concatenate([own[sampled_rows(len(own), max(_MOST_ROWS // len(classes), 20))] for own in classes])


def _as_columns(target: Target, shuffled: Floats) -> Floats:
    """Shuffles by classes by rows, in 0 and 1; a numeric target is one standardised class."""
    if target.is_class:
        return (shuffled[:, None] == np.arange(len(target.labels))[:, None]).astype(np.float32)
    return ((shuffled[:, None] - target.values.mean()) / (target.values.std() or 1)).astype(np.float32)


def _squares(problem: Problem, measure: Measure) -> Statistics:
    layout, correlations = problem.features.layout, problem.summary().correlations
    scaled = ((problem.features.values - correlations.mean) * correlations.scale).astype(np.float32)
    count, weights = len(scaled), correlations.weights.astype(np.float32)
    shares = problem.target.class_sizes / count if problem.target.is_class else np.ones(1)
    spread = shares * (1 - shares) if measure != "f" and problem.target.is_class else shares
    divisors = np.maximum(spread, 1e-12).astype(np.float32)[:, None]

    def statistics(targets: Floats) -> Floats:
        sums = (targets.reshape(-1, count) @ scaled).reshape(*targets.shape[:2], -1)
        by_class = layout.total(sums * sums * weights, axis=2) / divisors
        return by_class.sum(axis=1) if measure == "f" else by_class.max(axis=1)

    return statistics


def _informations(codes: Ints) -> Statistics:
    count = codes.shape[1]
    levels = [np.equal(codes.T, level).astype(np.float32) for level in range(codes.max() + 1)]

    def statistics(targets: Floats) -> Floats:
        g: Floats = np.zeros((len(targets), len(codes)), np.float32)
        shares = targets[0].mean(axis=1, keepdims=True)
        for level in levels:
            seen = (targets.reshape(-1, count) @ level).reshape(*targets.shape[:2], -1)
            g += (seen * np.log(np.maximum(seen, 1) / np.maximum(shares * level.sum(axis=0), 1e-9))).sum(axis=1)
        return 2 * g

    return statistics
