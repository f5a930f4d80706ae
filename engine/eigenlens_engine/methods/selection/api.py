"""`mrmr()` and `sequential()`, for programs."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import DataError, SettingsError
from eigenlens_engine.methods.selection.given import Task, given_problem
from eigenlens_engine.picking.plans import Plan, checked_count, pick
from eigenlens_engine.picking.wrappers import search
from eigenlens_engine.picking.wrappers.criteria import LinearCriterion
from eigenlens_engine.picking.wrappers.linear import linear_folds
from eigenlens_engine.picking.wrappers.plan import check_backward
from eigenlens_engine.settings.selection import MrmrForm
from eigenlens_engine.validate.folds import Folds, Target, make_folds


@dataclass(frozen=True, eq=False)
class MrmrResult:
    selected: list[int]  # column positions, in the order of picking
    relevance: Floats  # of every column; 0 for one that was left out
    redundancy: Floats  # between the picks, in their order
    notices: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class SequentialResult:
    selected: list[int]  # column positions: in the order of adding, or for a backward search in column order
    score: float  # their cross-validated score, which is optimistic since it guided the search
    notices: tuple[str, ...]


def mrmr(X: Any, y: Any, k: int, *, method: MrmrForm = "mrmr", task: Task | None = None) -> MrmrResult:
    """Pick `k` columns of an array or data frame for high relevance to `y` and low redundancy with each other.

    "mrmr" is mrmr-selection's default, F over mean |r|; "mid" and "miq" are Peng's forms on mutual information.
    `task` is "classification" or "regression". Without it, `y` is a class if it holds labels or a few whole numbers.
    """
    _check_choice("method", method, ("mrmr", "mid", "miq"))
    given = given_problem(X, y, task)
    steps = pick(given.problem, Plan(method, _count(k, len(given.positions)))).steps
    assert steps is not None
    relevance = np.zeros(given.n_columns)
    relevance[given.positions] = steps.relevance
    selected = given.positions[list(steps.selected)].tolist()
    return MrmrResult(selected, relevance, steps.redundancy, tuple(map(str, given.notices_with(steps.selected, k))))


def sequential(
    X: Any,
    y: Any,
    k: int,
    direction: Literal["forward", "backward"] = "forward",
    cv: Any = 5,
    *,
    task: Task | None = None,
) -> SequentialResult:
    """Add or remove one column at a time, by the cross-validated accuracy of LDA or R² of least squares.

    `cv` is as in scikit-learn: a number of folds, a splitter, or pairs of training and test rows. `task` is as in
    `mrmr`.
    """
    _check_choice("direction", direction, ("forward", "backward"))
    given = given_problem(X, y, task)
    features, target = given.problem.features, given.problem.target
    count = _count(k, len(features))
    if direction == "backward":
        check_backward(len(features))
    if cv is None or isinstance(cv, Integral):
        folds = make_folds(target, 5 if cv is None else int(cv), seed=None)
    elif hasattr(cv, "split"):
        folds = _folds_from(cv.split(features.values, target.values), np.arange(len(target.values)), target)
    else:
        folds = _folds_from(cv, given.new_rows, target)
    criterion = LinearCriterion(linear_folds(features, target, folds.splits), features.layout)
    path = (search.forward if direction == "forward" else search.backward)(criterion, len(features), count)
    end = -1 if direction == "forward" else 0
    selected = given.positions[list(path.subsets[end])].tolist()
    notices = tuple(map(str, (*given.notices_with(path.subsets[end], k), *folds.notices)))
    return SequentialResult(selected if direction == "forward" else sorted(selected), float(path.scores[end]), notices)


def _count(k: int, n_features: int) -> int:
    if not isinstance(k, Integral):
        raise SettingsError(f"k must be a whole number, not {k!r}.")
    return checked_count(int(k), n_features)


def _check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise SettingsError(f"{name} must be one of {', '.join(choices)}, not “{value}”.")


def _folds_from(pairs: Any, new_rows: Any, target: Target) -> Folds:
    """`new_rows` holds each given row's position among those that have a target, or -1."""
    try:
        splits = [(new_rows[np.asarray(train)], new_rows[np.asarray(test)]) for train, test in pairs]
    except (TypeError, ValueError, IndexError) as error:
        raise SettingsError(f"cv does not give training and test rows for “{target.name}”: {error}.") from error
    splits = [(train[train >= 0], test[test >= 0]) for train, test in splits]
    if not splits or not all(len(train) > 1 and len(test) for train, test in splits):
        raise DataError("cv must give at least one fold, each with two training rows and one test row.")
    return Folds(tuple(splits))
