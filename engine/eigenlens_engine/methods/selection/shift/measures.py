"""Simulated against observed: do two sets of rows follow the same distributions?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset, Groups
from eigenlens_engine.core.progress import Progress, silent, within
from eigenlens_engine.maths.sampling import sampled_rows
from eigenlens_engine.picking.wrappers.estimators import TREES
from eigenlens_engine.validate.crossing import over_folds
from eigenlens_engine.validate.folds import Target, make_folds
from eigenlens_engine.validate.scores import auc

MOST_TOLD_ROWS = 2000  # on each side
_CELLS_AT_ONCE = 2**18
_FOLDS = 3
_SURE_ERRORS = 2.3  # not 1.64, since the folds share training rows and so vary more than independent ones


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    data: Dataset


def paired_values(first: Dataset, second: Dataset, name: str) -> tuple[Floats, Floats, tuple[str, ...]]:
    """A column on both sides, with NaN where it is missing. A category comes as positions among shared labels."""
    columns = first.column(name), second.column(name)
    if all(column.kind == "number" for column in columns):
        return first.values(columns[0]), second.values(columns[1]), ()
    groups = first.groups(columns[0]).present(), second.groups(columns[1]).present()
    labels = tuple(dict.fromkeys([*groups[0].labels, *groups[1].labels]))
    places = {label: place for place, label in enumerate(labels)}
    one, other = (np.array([*(places[label] for label in part.labels), np.nan])[part.codes] for part in groups)
    return one, other, labels


def distances(
    first: Dataset, second: Dataset, columns: Sequence[Column], progress: Progress = silent
) -> tuple[Floats, Floats]:
    """Each column's distance between the sides, and its p-value."""
    distance, p = np.empty(len(columns)), np.empty(len(columns))
    numeric = np.array([place for place, column in enumerate(columns) if column.kind == "number"], dtype=np.intp)
    step = max(_CELLS_AT_ONCE // (first.n_samples + second.n_samples), 1)
    for start in range(0, len(numeric), step):
        progress(start / len(columns), "Comparing distributions")
        places: list[int] = numeric[start : start + step].tolist()
        sides = (data.matrix([data.column(columns[place].name) for place in places]) for data in (first, second))
        distance[places], p[places] = _kolmogorov_smirnov(*sides)
    for place in np.delete(np.arange(len(columns)), numeric).tolist():
        progress(None, "Comparing distributions")
        distance[place], p[place] = _total_variation(*paired_values(first, second, columns[place].name))
    return distance, p


def _kolmogorov_smirnov(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Column by column, skipping NaN. The p-value is the limiting one, with Stephens's correction for small samples."""
    from scipy.special import kolmogorov

    sizes = [np.count_nonzero(~np.isnan(side), axis=0) for side in (first, second)]
    both = np.hstack([first.T, second.T])
    order = np.argsort(both, axis=1)
    ordered = np.take_along_axis(both, order, axis=1)
    below = np.cumsum(order < len(first), axis=1)
    gaps = np.abs(below / sizes[0][:, None] - (np.arange(1, both.shape[1] + 1) - below) / sizes[1][:, None])
    # Only where the next value is larger: not inside a run of ties, nor among the NaN at the end.
    distance = np.where(ordered[:, 1:] > ordered[:, :-1], gaps[:, :-1], 0).max(axis=1)
    root = np.sqrt(sizes[0] * sizes[1] / (sizes[0] + sizes[1]))
    return distance, kolmogorov((root + 0.12 + 0.11 / root) * distance)


def _total_variation(first: Floats, second: Floats, labels: Sequence[str]) -> tuple[float, float]:
    """The share of one side that would have to change its label: for two labels, the KS distance."""
    from scipy.stats import chi2_contingency

    counts = np.array(
        [np.bincount(side[~np.isnan(side)].astype(np.intp), None, len(labels)) for side in (first, second)]
    )
    shares = counts / counts.sum(axis=1, keepdims=True)
    return float(np.abs(shares[0] - shares[1]).sum() / 2), float(chi2_contingency(counts).pvalue)


def telling_apart(
    first: Dataset, second: Dataset, names: Sequence[str], progress: Progress = silent
) -> tuple[float, bool] | None:
    """The cross-validated AUC of a random forest that guesses each row's side, and whether it beats a guess."""
    from sklearn.ensemble import RandomForestClassifier

    first, second = (data.take(sampled_rows(data.n_samples, MOST_TOLD_ROWS)) for data in (first, second))
    n_first, n_second = (one_of_each_group(data).n_samples for data in (first, second))
    if not names or min(n_first, n_second) < 2 * _FOLDS:
        return None
    ranks = np.empty((first.n_samples + second.n_samples, len(names)), dtype=np.float32, order="F")
    for place, name in enumerate(names):
        progress(0.2 * place / len(names), "Telling the sides apart")
        ranks[:, place] = _ranks(np.concatenate(paired_values(first, second, name)[:2]))
    sides: Ints = np.repeat([0, 1], [first.n_samples, second.n_samples])

    def fold_auc(train: Ints, test: Ints, _: Progress) -> float:
        forest = RandomForestClassifier(TREES, min_samples_leaf=3, random_state=0).fit(ranks[train], sides[train])
        return float(auc(sides[test] == 1, forest.predict_proba(ranks[test])[:, 1]))

    folds = make_folds(Target("side", sides, ("first", "second")), _FOLDS, _shared_groups(first, second))
    if not (splits := [split for split in folds.splits if all(np.ptp(sides[rows]) for rows in split)]):
        return None
    area = float(np.mean(over_folds(splits, fold_auc, within(progress, 0.2, 1))))
    error = np.sqrt((n_first + n_second + 1) / (12 * n_first * n_second))  # Mann and Whitney's
    return area, bool(area - 0.5 > _SURE_ERRORS * error)


def one_of_each_group(data: Dataset) -> Dataset:
    groups = data.group_codes()
    return data if groups is None else data.take(np.sort(np.unique(groups, return_index=True)[1]))


def _shared_groups(first: Dataset, second: Dataset) -> Ints | None:
    """By label, since a subject may be on both sides."""
    if first.together is None and second.together is None:
        return None
    keys: list[str] = []
    for side, data in enumerate((first, second)):
        groups = data.replicates() or Groups(np.full(data.n_samples, -1), ())
        keys += [f"={groups.labels[code]}" if code >= 0 else f"{side} {row}" for row, code in enumerate(groups.codes)]
    return np.unique(keys, return_inverse=True)[1]


def _ranks(values: Floats) -> Ints:
    """Trees see only the order, and work in float32, which a large offset would defeat. Missing values come last."""
    return np.unique(values, return_inverse=True)[1]
