"""A search as the settings ask for it: its shortlist, rows, folds and criterion, and what it will cost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import log10
from typing import cast

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.errors import LimitError
from eigenlens_engine.core.notices import Fix, Notice
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.sampling import sampled_rows
from eigenlens_engine.picking.candidates.problem import Problem
from eigenlens_engine.picking.filters.univariate import strongest_first
from eigenlens_engine.picking.wrappers import search
from eigenlens_engine.picking.wrappers.criteria import (
    Criterion,
    DescriptionLength,
    EstimatorCriterion,
    JointInformation,
    LinearCriterion,
    Loss,
)
from eigenlens_engine.picking.wrappers.estimators import check_estimator, estimator_title
from eigenlens_engine.picking.wrappers.linear import linear_folds
from eigenlens_engine.picking.wrappers.search import Path
from eigenlens_engine.picking.wrappers.summed import summed_criterion
from eigenlens_engine.settings.selection import CriterionName, Estimator, SearchSettings, Strategy
from eigenlens_engine.validate.dealing import Folding, deal
from eigenlens_engine.validate.folds import Folds, Target, make_folds

FOLDS = 5
MOST_BACKWARD = 1000
MOST_EXHAUSTIVE = 25
MOST_SECONDS = 3600
MOST_ESTIMATOR_ROWS = 5000
LINEAR_CRITERIA = ("linear", "cross-entropy", "mdl")
SLOW_CRITERIA = ("logistic", "neighbours", "forest")
_UNEVEN_FOLDS = 13.3  # χ² with 4 degrees of freedom at p = 0.01


@dataclass(frozen=True, eq=False)
class Search:
    strategy: Strategy
    criterion: Criterion
    shortlist: Ints  # the features that are searched
    forced: tuple[int, ...]  # positions in the shortlist
    notices: tuple[Notice, ...]
    timed: Criterion  # in memory, since a trial on all rows of a file would take several passes
    slower: float  # how many times the criterion is slower than that

    def run(self, depth: int, progress: Progress = silent) -> Path:
        """Subsets of up to `depth` features, or of every size where the strategy meets them all anyway."""
        count = len(self.shortlist)
        if self.strategy == "forward":
            path = search.forward(self.criterion, count, min(depth, count), self.forced, progress)
        elif self.strategy == "backward":
            path = search.backward(self.criterion, count, 1, self.forced, progress)
        else:
            path = search.exhaustive(self.criterion, count, self.forced, progress)
        return replace(path, subsets=tuple(tuple(self.shortlist[list(subset)].tolist()) for subset in path.subsets))

    def cost(self, depth: int, progress: Progress = silent) -> "Cost":
        count = len(self.shortlist)
        free = count - len(self.forced)
        if self.strategy == "exhaustive":
            n_subsets, size = 2**free - 1, min(count // 2 + 1, MOST_EXHAUSTIVE)
        elif self.strategy == "backward":
            n_subsets, size = free * (free + 1) // 2, min(count // 2 + 1, 20)
        else:
            steps = max(min(depth, count) - len(self.forced), 0)
            n_subsets, size = steps * (2 * free - steps + 1) // 2, min(min(depth, count) // 2 + 1, 20)
        each = search.seconds_a_subset(self.timed, count, size, self.strategy != "exhaustive", progress)
        return Cost(self.strategy, free, n_subsets, each * self.slower * min(n_subsets, 10**200))


@dataclass(frozen=True)
class Cost:
    strategy: Strategy
    n_features: int
    n_subsets: int
    seconds_each: float
    repeats: int = 1

    @property
    def seconds(self) -> float:
        return self.seconds_each * self.repeats

    @property
    def can_finish(self) -> bool:
        return self.strategy != "exhaustive" or (self.n_features <= MOST_EXHAUSTIVE and self.seconds <= MOST_SECONDS)

    def __str__(self) -> str:
        subsets = f"{self.n_subsets:,}" if self.n_subsets < 10**15 else f"about 10{_raised(log10(self.n_subsets))}"
        if self.strategy == "exhaustive":
            subsets = f"2{_raised(self.n_features)} − 1 = {subsets}"
        again = f", {self.repeats:,} times over" if self.repeats > 1 else ""
        name = self.strategy.capitalize()
        return f"{name} search scores {subsets} subsets{again}, which takes {duration(self.seconds)}."

    def check(self) -> None:
        if not self.can_finish:
            count = 12 if self.n_features > 15 else 8
            raise LimitError(
                f"{self} The limit is {MOST_EXHAUSTIVE} features and an hour. "
                "Search fewer candidates (--shortlist), or search forward.",
                fix=Fix(f"Search the {count} of highest F", (("selection.search.shortlist", count),)),
            )


def duration(seconds: float) -> str:
    if seconds > 4.4e17:
        return "longer than the age of the universe"
    for unit, length in (("years", 3.156e7), ("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1)):
        if seconds >= 1.5 * length:
            return f"about {float(f'{seconds / length:.2g}'):,.0f} {unit}"
    return "about a second"


def _raised(number: float) -> str:
    return str(round(number)).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def criterion_title(criterion: CriterionName, target: Target) -> str:
    titles = {
        "cross-entropy": "Cross-entropy (bits a row)",
        "mdl": "Description length (bits)",
        "mi": "Mutual information (bits)",
    }
    if criterion in titles:
        return titles[criterion]
    return f"{'Accuracy' if target.is_class else 'R²'} of {estimator_title(cast(Estimator, criterion), target)}"


def is_a_loss(criterion: CriterionName) -> bool:
    """Whether its scores are shown negated, with lower being better."""
    return criterion in ("cross-entropy", "mdl")


def plan_search(
    problem: Problem,
    strategy: Strategy,
    settings: SearchSettings,
    k: int,
    forced: Sequence[int] = (),
    progress: Progress = silent,
) -> Search:
    check_estimator(settings.criterion, problem.target)
    n_features, n_rows = len(problem.features), len(problem.target.values)
    length = settings.shortlist or max(usual_shortlist(strategy, settings.criterion, n_features), k)
    shortlist, notices = np.arange(n_features), []
    if length < n_features:
        scores = problem.f_scores(progress)
        scores[list(forced)] = np.inf
        shortlist = np.sort(strongest_first(scores)[: max(length, len(forced))])
        problem = problem.only(shortlist)
        text = f"The search is among the {len(shortlist):,} of {n_features:,} features with the highest F."
        notices.append(Notice("shortlist", text))
    if strategy == "backward":
        check_backward(len(shortlist))
    if settings.criterion in SLOW_CRITERIA and n_rows > MOST_ESTIMATOR_ROWS:
        problem = problem.take(sampled_rows(n_rows, MOST_ESTIMATOR_ROWS))
        text = f"The search uses a random {MOST_ESTIMATOR_ROWS:,} of the {n_rows:,} rows."
        notices.append(Notice("search-sample", text))
    name, slower = settings.criterion, 1.0
    criterion, told = _criterion(problem.with_target(problem.target), name, n_features, progress)
    timed = criterion
    if problem.sums and name in LINEAR_CRITERIA:
        criterion, told = _criterion(problem, name, n_features, progress)
        slower = problem.sums.rows.count() / n_rows if problem.target.is_class else 1.0
    places = tuple(np.searchsorted(shortlist, forced).tolist())
    return Search(strategy, criterion, shortlist, places, (*notices, *told), timed, slower)


def usual_shortlist(strategy: Strategy, criterion: CriterionName, n_features: int) -> int:
    """All features where the search stays quick. An exhaustive search is never cut short unasked."""
    if strategy == "exhaustive":
        return n_features
    if criterion in SLOW_CRITERIA:
        return 30
    if strategy == "backward":
        return n_features if n_features <= (200 if criterion in LINEAR_CRITERIA else 50) else 50
    return n_features if criterion in LINEAR_CRITERIA else 500


def check_backward(n_features: int) -> None:
    if n_features > MOST_BACKWARD:
        raise LimitError(
            f"Backward search starts from all {n_features:,} features; the limit is {MOST_BACKWARD:,}. "
            "Search forward, or among fewer features."
        )


def search_folds(target: Target, groups: Ints | None) -> Folds:
    """scikit-learn's `cv=5`, unless the order of the rows would give each fold its own range of a numeric target."""
    folds = make_folds(target, FOLDS, groups, seed=None)
    if target.is_class or groups is not None:
        return folds
    parts = [target.values[test] for _, test in folds.splits]
    between = sum(len(part) * (part.mean() - target.values.mean()) ** 2 for part in parts)
    if between <= _UNEVEN_FOLDS * target.values.var():
        return folds
    folds = make_folds(target, FOLDS)
    text = f"“{target.name}” drifts with the order of the rows, so the search shuffles them before making folds."
    return replace(folds, notices=(*folds.notices, Notice("search-shuffled", text)))


def _criterion(
    problem: Problem, name: CriterionName, n_features: int, progress: Progress
) -> tuple[Criterion, tuple[Notice, ...]]:
    features, target, sums = problem.features, problem.target, problem.sums
    if name == "mi":
        return JointInformation(problem, progress), ()
    loss: Loss = "error" if name == "linear" else "bits"
    folds: Folds | Folding
    if sums:
        folds = Folding(1) if name == "mdl" else deal(sums.rows, sums.reader.targets, search_folds, FOLDS, progress)
        criterion = summed_criterion(sums, features.layout, folds, loss, progress)
    else:
        rows = np.arange(len(target.values))
        folds = Folds(((rows, rows),)) if name == "mdl" else search_folds(target, problem.groups)
        if name in SLOW_CRITERIA:
            return EstimatorCriterion(problem, cast(Estimator, name), folds.splits), folds.notices
        criterion = LinearCriterion(linear_folds(features, target, folds.splits, progress), features.layout, loss)
    return DescriptionLength(criterion, problem.summary(), n_features) if name == "mdl" else criterion, folds.notices
