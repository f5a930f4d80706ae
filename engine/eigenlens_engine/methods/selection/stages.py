"""The stages from the table to a method's picks. One run of a method serves every smaller K."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import cast, get_args

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Dataset, Role
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.methods.selection.candidates.coding import MOST_LEVELS, Coding, fit_coding
from eigenlens_engine.methods.selection.candidates.features import Features, tamed
from eigenlens_engine.methods.selection.candidates.problem import Problem
from eigenlens_engine.methods.selection.filters.mrmr import Steps
from eigenlens_engine.methods.selection.methods import Picks, Plan, checked_count, pick, search_for
from eigenlens_engine.methods.selection.remarks import idle_picks, remarks_on, weak_picks
from eigenlens_engine.methods.selection.wrappers.plan import LINEAR_CRITERIA, SLOW_CRITERIA, Cost, Search
from eigenlens_engine.prepare.one_hot import fit_one_hot
from eigenlens_engine.prepare.stages import table
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.selection import METHOD_TITLES, Method, Strategy
from eigenlens_engine.settings.texts import PART_COLUMN
from eigenlens_engine.sources.loading import is_streamed, note_sample_only
from eigenlens_engine.sources.tables.stacking import FILE_COLUMNS
from eigenlens_engine.stages import Run, stage
from eigenlens_engine.validate.folds import Labelled, group_codes, labelled_rows

_FIRST_DEPTH = 20


@dataclass(frozen=True, eq=False)
class Coded:
    data: Dataset  # the same rows as `features`
    coding: Coding
    features: Features


@dataclass(frozen=True, eq=False)
class Choice:
    method: Method
    problem: Problem
    picks: Picks  # for other counts too
    selected: tuple[int, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return self.problem.features.named(self.selected)

    @property
    def steps(self) -> Steps | None:
        return self.picks.steps.first(len(self.selected)) if self.picks.steps else None


@stage
def offered_table(run: Run) -> Dataset:
    """A category is guessed to be an annotation for the sake of PCA. Here it competes, unless the user said so too."""
    data, settled = table(run), run.read(lambda recipe: recipe.roles)
    is_corpus = run.read(lambda recipe: recipe.source is not None and recipe.source.kind == "texts")
    # These only tell which file or folder a row was read from.
    others = {*dict(settled), *_organisers(run), *FILE_COLUMNS, *([PART_COLUMN] if is_corpus else [])}
    names = [
        column.name
        for column in data.columns
        if column.role == "annotation"
        and column.kind == "category"
        and column.name not in others
        and 1 < len(column.labels) <= min(MOST_LEVELS, data.n_samples // 2)
    ]
    if not names:
        return data
    fix = Fix("Leave them out", roles=tuple((name, "annotation") for name in names))
    text = f"{counted(len(names), 'category', 'categories')} can be picked too: {listed(names)}."
    run.note(Notice("categories-offered", text, fix=fix))
    offered = set(names)
    columns = (replace(column, role="feature") if column.name in offered else column for column in data.columns)
    return replace(data, columns=tuple(columns))


def _organisers(run: Run) -> tuple[str, ...]:
    """The columns that group the folds or mark the source. They could only tell those groups apart."""
    names = run.read(lambda recipe: (recipe.selection.validation.group, recipe.selection.shift.column))
    return tuple(name for name in names if name is not None)


@stage
def labelled(run: Run) -> Labelled:
    rows = labelled_rows(offered_table(run), "Feature selection")
    return (
        rows if rows.target.is_class else replace(rows, target=replace(rows.target, values=tamed(rows.target.values)))
    )


def coded_table(run: Run, data: Dataset) -> Coded:
    coding, features = fit_coding(data, run.read(lambda recipe: recipe.preparation), run.progress)
    run.note(*coding.notices)
    return Coded(data, coding, features)


@stage
def coded(run: Run) -> Coded:
    """The features of the rows that have a target."""
    if is_streamed(run):
        from eigenlens_engine.methods.selection.streamed import whole_coded

        return whole_coded(run, True)
    return coded_table(run, labelled(run).data)


@stage
def every_feature(run: Run) -> Problem:
    return _of_all_rows(run, Problem(coded(run).features, labelled(run).target))


def _of_all_rows(run: Run, problem: Problem) -> Problem:
    if not is_streamed(run):
        return problem
    from eigenlens_engine.methods.selection.streamed import with_whole_summary

    return with_whole_summary(run, problem)


@stage
def groups(run: Run) -> Ints | None:
    name = run.read(lambda recipe: recipe.selection.validation.group)
    return None if name is None else group_codes(labelled(run).data, name)


def left_out(run: Run) -> tuple[str, ...]:
    return (*run.read(lambda recipe: recipe.selection.forced_out), *_organisers(run))


@stage
def candidates(run: Run) -> Problem:
    problem = every_feature(run)
    places = problem.features.places
    if names := [name for name in run.read(lambda recipe: recipe.selection.forced_out) if name in places]:
        fix = Fix("Let them back in", (("selection.forced_out", ()),))
        run.note(Notice("forced-out", f"{counted(len(names), 'feature')} forced out: {listed(names)}.", fix=fix))
    for name in filter(places.__contains__, _organisers(run)):
        run.note(Notice("not-a-candidate", f"“{name}” groups the folds or marks the source, so it cannot be picked."))
    return _of_all_rows(run, problem.without(left_out(run)))


@stage
def forced_in(run: Run) -> tuple[str, ...]:
    places, wanted = candidates(run).features.places, run.read(lambda recipe: recipe.selection.forced_in)
    usable = tuple(name for name in dict.fromkeys(wanted) if name in places)
    if lost := [name for name in wanted if name not in places]:
        fix = Fix("Forget them", (("selection.forced_in", usable),))
        run.note(Notice("cannot-force", f"Not among the features, so not forced in: {listed(lost)}.", "warning", fix))
    return usable


def plan_of(run: Run, method: Method) -> Plan:
    """It reads only the settings that the method heeds."""
    n_features, forced = len(candidates(run).features), forced_in(run)
    plan = Plan(method, 0, forced)
    if method == "mrmr":
        plan = replace(plan, relevance=run.read(lambda recipe: recipe.selection.relevance))
    if method in get_args(Strategy):
        plan = replace(plan, search=run.read(lambda recipe: recipe.selection.search))

    is_slow = plan.search.criterion in SLOW_CRITERIA or is_streamed(run)

    def depth(recipe: Recipe) -> int:
        needed = checked_count(max(recipe.selection.k, len(forced)), n_features)
        if method == "forward" and is_slow:
            return needed
        return min(_FIRST_DEPTH * -(-needed // _FIRST_DEPTH), n_features)

    return replace(plan, depth=run.read(depth))


def planned_search(run: Run, strategy: Strategy) -> Search:
    plan = plan_of(run, strategy)
    search = search_for(candidates(run), plan, groups(run), run.progress)
    if is_streamed(run) and plan.search.criterion in LINEAR_CRITERIA:
        from eigenlens_engine.methods.selection.streamed_search import whole_search

        return whole_search(run, search, plan.search.criterion)
    note_sample_only(run, "A search by this criterion")
    return search


@stage
def search_cost(run: Run, strategy: Strategy) -> Cost:
    search = planned_search(run, strategy)
    run.note(*search.notices)
    return search.cost(plan_of(run, strategy).depth, run.progress)


@stage
def method_picks(run: Run, method: Method) -> Picks:
    if method == "exhaustive":
        search_cost(run, method).check()
    plan = plan_of(run, method)
    if plan.is_search and is_streamed(run):
        search = planned_search(run, cast(Strategy, method))
        return Picks(path=search.run(plan.depth, run.progress), notices=search.notices)
    if method not in ("mrmr", "pearson", "f") or plan.relevance != "f":
        note_sample_only(run, "mRMR with this relevance" if method == "mrmr" else METHOD_TITLES[method])
    return pick(candidates(run), plan, groups(run), run.progress)


@stage
def choice(run: Run, method: Method) -> Choice:
    problem, picks, forced = candidates(run), method_picks(run, method), forced_in(run)
    k = run.read(lambda recipe: recipe.selection.k)
    if len(forced) > k:
        run.note(Notice("more-picks", f"{len(forced):,} features are forced in, which is more than K = {k}."))
        k = len(forced)
    result = Choice(method, problem, picks, picks.subset(k))
    missing = _missing_shares(labelled(run).data, result.names)
    run.note(*remarks_on(problem, result.selected, k, missing, run.read(lambda recipe: recipe.selection.forced_out)))
    if result.steps and method != "mid":
        run.note(*weak_picks(result.steps, problem.features.names))
    if picks.path:
        run.note(*idle_picks(picks.path, k))
    return result


def current_method(run: Run) -> Method:
    return run.read(lambda recipe: recipe.selection.method)


def selected_features(run: Run, method: Method | None = None) -> tuple[str, ...]:
    """The picks, by the names of their columns; by default those of the recipe's method."""
    return choice(run, method or current_method(run)).names


def carried_to_pca(run: Run, names: tuple[str, ...]) -> Fix:
    """The edit that gives PCA these columns alone. A category goes as its 0/1 columns, and has to be a feature."""
    data = table(run)
    categories = [column for column in map(data.column, names) if column.is_categorical]
    codings = fit_one_hot(data, categories, run.read(lambda recipe: recipe.preparation))[0]
    coded_as = {coding.column: coding.names for coding in codings}
    features = tuple(feature for name in names for feature in coded_as.get(name, (name,)))
    roles: dict[str, Role] = {column.name: "feature" for column in categories if column.role != "feature"}
    return Fix("Use these features", (("pca.features", features),), roles=tuple(roles.items()))


def _missing_shares(data: Dataset, names: tuple[str, ...]) -> Mapping[str, float]:
    columns = (data.column(name) for name in names)
    return {column.name: float(np.isnan(data.values(column)).mean()) for column in columns if not column.is_categorical}
