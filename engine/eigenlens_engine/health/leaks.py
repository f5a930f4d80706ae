"""Features that, each alone, predict the target almost perfectly."""

from math import lgamma, log

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.columns import means_and_deviations, spread_rows
from eigenlens_engine.validate.crossing import held_out
from eigenlens_engine.validate.folds import leave_one_out
from eigenlens_engine.validate.scores import balanced_accuracy

NEAR_PERFECT = 0.98
_LEAST_ROWS = 12
_MOST_ROWS = 5_000
_MOST_CELLS = 10_000_000
_MOST_CLASSES = 100
_SHORTLIST = 20
_FOLDS = 4
_CHANCE = 0.01


def leaks(data: Dataset, target: Column, progress: Progress = silent) -> list[tuple[str, float]]:
    """Names and scores, best first: balanced accuracy for classes, and the share explained for a number."""
    labelled = np.flatnonzero(~np.isnan(data.values(target)))
    most_rows = min(_MOST_ROWS, max(_MOST_CELLS // len(data.columns), 100))
    data = data.take(labelled[spread_rows(len(labelled), most_rows)])
    if target.is_categorical:
        codes = data.groups(target).codes
        data = data.take(np.flatnonzero(np.bincount(codes, minlength=1)[codes] >= _FOLDS))
    if data.n_samples < _LEAST_ROWS or not data.features:
        return []
    if target.is_categorical:
        codes = data.groups(target).present().codes
        if not 1 <= codes.max() < _MOST_CLASSES or _chance_could_separate(np.bincount(codes), len(data.features)):
            return []
        design = codes[:, None] == np.arange(codes.max() + 1)
    else:
        design = data.values(target)[:, None]
    scores = []
    shortlist = _shortlist(data, design.astype(np.float64))
    for done, column in enumerate(shortlist):
        progress(done / len(shortlist), "Looking for leaks")
        values = data.values(column)
        score = _accuracy(values, codes, column) if target.is_categorical else _explained(values, design[:, 0], column)
        scores.append((column.name, score))
    return sorted((pair for pair in scores if pair[1] >= NEAR_PERFECT), key=lambda pair: -pair[1])


def _chance_could_separate(sizes: Ints, n_features: int) -> bool:
    """Among thousands of features of a dozen rows, some put the classes in order by luck."""
    orders = lgamma(sizes.sum() + 1) - sum(lgamma(size + 1) for size in sizes)
    return log(n_features) + lgamma(len(sizes) + 1) - orders > log(_CHANCE)


def _standardised(values: Floats) -> Floats:
    means, deviations = means_and_deviations(values)
    return np.nan_to_num((values - means) / np.where(deviations > 0, deviations, 1))


def _shortlist(data: Dataset, design: Floats) -> list[Column]:
    """The categories, and the numbers that are most closely tied to the target."""
    numeric = [column for column in data.features if not column.is_categorical]
    ties = ((_standardised(design).T @ _standardised(data.matrix(numeric))) ** 2).sum(axis=0)
    closest = [numeric[place] for place in np.argsort(-ties, kind="stable")[:_SHORTLIST]]
    return closest + [column for column in data.features if column.is_categorical]


def _accuracy(values: Floats, codes: Ints, column: Column) -> float:
    """Cross-validated, for a few cuts along the column, which may as well tell by where it is missing."""
    from sklearn.tree import DecisionTreeClassifier

    # Trees work in single precision, which ranks survive.
    ranks = np.unique(values, return_inverse=True)[1][:, None]
    fold_of = np.empty(len(codes), dtype=np.intp)
    fold_of[np.argsort(codes, kind="stable")] = np.arange(len(codes)) % _FOLDS
    leaves = None if column.is_categorical else 2 * (int(codes.max()) + 1)

    def named(training: Ints, test: Ints, _: Progress) -> Ints:
        tree = DecisionTreeClassifier(max_leaf_nodes=leaves, class_weight="balanced", random_state=0)
        return tree.fit(ranks[training], codes[training]).predict(ranks[test])

    found = held_out(leave_one_out(len(codes), fold_of).splits, named)
    return float(balanced_accuracy(codes[found.rows], found.predicted))


def _explained(values: Floats, target: Floats, column: Column) -> float:
    """The squared correlation of the values or of their ranks; for a category, the adjusted R² of its levels."""
    from scipy.stats import rankdata

    present = ~np.isnan(values)
    if present.sum() < max(_LEAST_ROWS, len(values) / 2):
        return 0.0
    pair = np.column_stack([values[present], target[present]])
    if column.is_categorical:
        which = np.unique(pair[:, 0], return_inverse=True)[1]
        sizes, y = np.bincount(which), _standardised(pair)[:, 1]
        if 2 * len(sizes) > len(y) or not y.any():
            return 0.0
        return float(1 - np.sum((y - (np.bincount(which, y) / sizes)[which]) ** 2) / (len(y) - len(sizes)))
    both = (_standardised(pair), _standardised(rankdata(pair, axis=0)))
    return max(float(z[:, 0] @ z[:, 1] / (len(z) - 1)) ** 2 for z in both)
