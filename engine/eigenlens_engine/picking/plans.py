"""One way in to every method, for the whole table and for each fold alike."""

from dataclasses import dataclass, field
from typing import cast, get_args

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import LimitError, SettingsError
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.progress import Progress, silent, within
from eigenlens_engine.picking.by_models import LASSO_SHARES, entry_penalties, vip
from eigenlens_engine.picking.candidates.problem import Problem
from eigenlens_engine.picking.filters.mrmr import Steps, by_correlation, by_information
from eigenlens_engine.picking.filters.package import package_relevance
from eigenlens_engine.picking.filters.univariate import measured, strongest_first
from eigenlens_engine.picking.wrappers.plan import LINEAR_CRITERIA, Search, plan_search
from eigenlens_engine.picking.wrappers.search import Path, Subset
from eigenlens_engine.settings.selection import Measure, Method, MrmrForm, Relevance, SearchSettings, Strategy

MOST_PICKS = 5000


@dataclass(frozen=True)
class Plan:
    method: Method
    depth: int  # picks are wanted for every count up to this
    forced: tuple[str, ...] = ()
    relevance: Relevance = "f"
    search: SearchSettings = field(default_factory=SearchSettings)
    components: int = 2

    @property
    def is_search(self) -> bool:
        return self.method in get_args(Strategy)

    @property
    def can_sum(self) -> bool:
        """Whether it takes in all rows of a file that is not in memory."""
        if self.is_search:
            return self.search.criterion in LINEAR_CRITERIA
        return self.method in ("mrmr", "pearson", "f") and self.relevance == "f"

    def forced_among(self, problem: Problem) -> list[int]:
        return [problem.features.places[name] for name in self.forced if name in problem.features.places]


@dataclass(frozen=True, eq=False)
class Picks:
    order: Subset = ()  # of a ranking or of mRMR
    steps: Steps | None = None
    path: Path | None = None
    notices: tuple[Notice, ...] = ()
    values: Floats | None = None  # of a ranking, for every feature

    def subset(self, k: int) -> Subset:
        """The `k` picks, or all of them if there are fewer."""
        if self.path is None:
            return self.order[:k]
        smallest = len(self.path.subsets[0])
        return self.path.subsets[min(max(k - smallest, 0), len(self.path.subsets) - 1)][:k]


def checked_count(k: int, n_features: int) -> int:
    if k < 1:
        raise SettingsError(f"Pick at least one feature, not {k}.")
    if min(k, n_features) > MOST_PICKS:
        raise LimitError(f"At most {MOST_PICKS:,} features can be picked, not {k:,}.")
    return min(k, n_features)


def search_for(problem: Problem, plan: Plan, progress: Progress = silent) -> Search:
    strategy = cast(Strategy, plan.method)
    return plan_search(problem, strategy, plan.search, plan.depth, plan.forced_among(problem), progress)


def _ranking_values(problem: Problem, plan: Plan, progress: Progress) -> Floats:
    if plan.method == "vip":
        return vip(problem, plan.components, progress)
    if plan.method in LASSO_SHARES:
        return entry_penalties(problem, LASSO_SHARES[plan.method], plan.depth, progress)
    return measured(problem, cast(Measure, plan.method), progress)


def pick(problem: Problem, plan: Plan, progress: Progress = silent) -> Picks:
    first, second = within(progress, 0, 0.3), within(progress, 0.3, 1)
    if plan.is_search:
        search = search_for(problem, plan, within(progress, 0, 0.05))
        return Picks(path=search.run(plan.depth, within(progress, 0.05, 1)), notices=search.notices)
    forced = plan.forced_among(problem)
    if plan.method not in get_args(MrmrForm):
        values = _ranking_values(problem, plan, progress)
        ranked = strongest_first(values)[: plan.depth + len(forced)]
        return Picks(tuple(dict.fromkeys([*forced, *ranked.tolist()]))[: plan.depth], values=values)
    if plan.method == "mrmr":
        own = plan.relevance == "f"
        relevance = problem.f_scores(first) if own else package_relevance(problem, plan.relevance, first)
        steps = by_correlation(relevance, problem.summary(second).correlations, plan.depth, forced, second)
    else:
        steps = by_information(
            problem.information(first), problem.binned(), plan.method == "miq", plan.depth, forced, second
        )
    return Picks(steps.selected, steps)
