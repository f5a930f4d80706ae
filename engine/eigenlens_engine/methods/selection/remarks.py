"""What a user should know about the features that were picked."""

from collections.abc import Mapping, Sequence
from typing import get_args

import numpy as np

from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.picking.candidates.problem import Problem
from eigenlens_engine.picking.candidates.summary import correlate, suits_moments
from eigenlens_engine.picking.filters.mrmr import Steps
from eigenlens_engine.picking.wrappers.search import Path
from eigenlens_engine.settings.selection import CriterionName, Estimator
from eigenlens_engine.validate.folds import Target

NEAR_COPY = 0.95
_MOST_COMPARED = 500
_WEAK_SHARE = 0.05
_MOSTLY_FILLED = 0.2
_LEAST_COUNTED_ROWS = 10
_LOPSIDED = 0.75
_NO_GAIN = 1e-9
_PERFECT = 1 - 1e-9


def remarks_on(
    problem: Problem,
    selected: Sequence[int],
    asked: int,
    missing_shares: Mapping[str, float],
    forced_out: Sequence[str],
) -> list[Notice]:
    """`forced_out` is what is left out already, for the fixes that add to it."""
    names = problem.features.named(selected)

    def remark(code: str, text: str, found: Mapping[str, str]) -> list[Notice]:
        fix = Fix("Force out", (("selection.forced_out", (*forced_out, *found)),))
        return [Notice(code, f"{text}: {listed(list(found.values()), 3)}.", "warning", fix)] if found else []

    filled = {
        name: f"{name} ({share:.0%})" for name in names if (share := missing_shares.get(name, 0)) > _MOSTLY_FILLED
    }
    return [
        *_short_list(len(selected), asked, len(problem.features)),
        *remark("near-copies", "Near-copies of other picks got in", _near_copies(problem, selected)),
        *remark("row-counter", "Picked, but only counts the rows, like an id", _counters(problem, selected)),
        *remark("perfect-pick", "Fixed by the target, so possibly a copy of it", _perfect(problem, selected)),
        *remark("filled-pick", "Picked, but largely missing and filled in", filled),
    ]


def weak_picks(steps: Steps, names: Sequence[str]) -> list[Notice]:
    """A quotient rewards a feature of next to no relevance whose redundancy happens to be near zero."""
    top = steps.relevance.max()
    weak = [
        names[pick.feature]
        for pick, other in zip(steps.picks, steps.runners_up, strict=True)
        if other and pick.relevance < _WEAK_SHARE * top and pick.redundancy < 0.01
    ]
    text = f"Picked for a redundancy near zero, with under {_WEAK_SHARE:.0%} of the top relevance: {listed(weak)}."
    return [Notice("weak-picks", text)] if weak else []


def idle_picks(path: Path, k: int) -> list[Notice]:
    """Once a score such as accuracy cannot rise, a search goes on by taking the first of many equal columns."""
    sizes = [len(subset) for subset in path.subsets if len(subset) <= k]
    scores = path.scores[: len(sizes)]
    enough = sizes[int((scores >= scores[-1] - _NO_GAIN).argmax())]
    if enough == sizes[-1]:
        return []
    text = (
        f"The search scores no better with {sizes[-1]:,} features than with {enough:,}. "
        "The rest add nothing, and may be there only because a tie goes by column order."
    )
    return [Notice("idle-picks", text, "warning", Fix(f"Use K = {enough}", (("selection.k", enough),)))]


def lopsided_classes(target: Target, criterion: CriterionName) -> list[Notice]:
    """Plain accuracy is high, and hardly moves, while a small class is never found."""
    if not target.is_class or criterion not in get_args(Estimator):
        return []
    shares = target.class_sizes / len(target.values)
    if shares.max() < _LOPSIDED:
        return []
    largest = target.labels[shares.argmax()]
    text = f"The search goes by plain accuracy, in which always naming “{largest}” scores {shares.max():.0%}."
    fix = Fix("Search by cross-entropy", (("selection.search.criterion", "cross-entropy"),))
    return [Notice("lopsided-classes", text, "warning", fix, "headline")]


def _short_list(count: int, asked: int, n_features: int) -> list[Notice]:
    if count >= asked:
        return []
    if count == n_features:
        cause = f"only {counted(count, 'feature')} can be used"
    else:
        cause = "the others have no relevance to the target, or are not on the shortlist"
    return [Notice("fewer-picks", f"{counted(count, 'feature')} picked instead of {asked:,}: {cause}.")]


def _near_copies(problem: Problem, selected: Sequence[int]) -> dict[str, str]:
    if len(selected) < 2:
        return {}
    picks = list(selected[:_MOST_COMPARED])
    if problem.sums or suits_moments(problem.features.values, len(problem.target.labels)):
        matrix = problem.summary().correlations.of_features(picks)[:, picks]
    else:
        matrix = correlate(problem.features.only(picks)).of_features(np.arange(len(picks)))
    matrix, names = np.tril(matrix, -1), problem.features.named(picks)
    nearest = np.abs(matrix).argmax(axis=1)
    return {
        name: f"{name} (r = {row[other]:.3f} with {names[other]})"
        for name, row, other in zip(names, matrix, nearest, strict=True)
        if abs(row[other]) >= NEAR_COPY
    }


def _counters(problem: Problem, selected: Sequence[int]) -> dict[str, str]:
    features = problem.features
    if len(features.values) < _LEAST_COUNTED_ROWS:
        return {}
    columns = {features.names[one]: features.values[:, features.layout.starts[one]] for one in selected}
    return {
        name: name
        for name, column in columns.items()
        if column[0] % 1 == 0 and (np.diff(column) > 0).all() and (column % 1 == 0).all()
    }


def _perfect(problem: Problem, selected: Sequence[int]) -> dict[str, str]:
    f, upper, lower = problem.summary().f_test()
    shares = f * upper / (f * upper + lower)
    return {name: name for name in problem.features.named([one for one in selected if shares[one] > _PERFECT])}
