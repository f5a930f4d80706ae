"""The stages that look at the features before any is picked: one at a time, and against each other."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import number_text
from eigenlens_engine.core.errors import DataError, SettingsError
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.methods.selection.candidates.features import Features
from eigenlens_engine.methods.selection.candidates.summary import Correlations, correlate
from eigenlens_engine.methods.selection.filters.distributions import Variable
from eigenlens_engine.methods.selection.filters.redundancy import Pairs, clustered_order, group_keepers, strongest_pairs
from eigenlens_engine.methods.selection.filters.univariate import Tested, strongest_first, tested
from eigenlens_engine.methods.selection.stages import Coded, coded, coded_table, every_feature, labelled, offered_table
from eigenlens_engine.methods.selection.wrappers.plan import sampled_rows
from eigenlens_engine.settings.selection import Measure
from eigenlens_engine.sources.loading import is_streamed, note_sample_only
from eigenlens_engine.stages import Run, stage

MOST_RANKED_ROWS = 200_000
MOST_PAIRED = 10_000
MOST_MAPPED = 60
_MAPPED_OF_MANY = 30  # each still gets its label
N_PAIRS = 200


@dataclass(frozen=True, eq=False)
class Ranking:
    names: tuple[str, ...]
    tests: dict[Measure, Tested]


@dataclass(frozen=True, eq=False)
class Compared:
    """The features that are compared with each other."""

    source: Coded
    features: Features
    correlations: Correlations


@dataclass(frozen=True, eq=False)
class CorrelationMap:
    names: tuple[str, ...]  # in clustered order
    matrix: Floats


@dataclass(frozen=True, eq=False)
class Grouping:
    names: tuple[str, ...]
    keepers: Ints
    threshold: float

    @property
    def spare(self) -> tuple[str, ...]:
        return tuple(self.names[feature] for feature in np.flatnonzero(self.keepers != np.arange(len(self.names))))

    @property
    def n_groups(self) -> int:
        return int((np.bincount(self.keepers) > 1).sum())


@stage
def measure_test(run: Run, measure: Measure) -> Tested:
    problem = every_feature(run)
    if measure == "spearman" and (n_rows := len(problem.target.values)) > MOST_RANKED_ROWS:
        text = f"Spearman's ρ is of a random {MOST_RANKED_ROWS:,} of the {n_rows:,} rows."
        run.note(Notice("spearman-sample", text))
        problem = problem.take(sampled_rows(n_rows, MOST_RANKED_ROWS))
    if measure in ("spearman", "mi"):
        note_sample_only(run, "Spearman's ρ" if measure == "spearman" else "Mutual information")
    return tested(problem, measure, run.progress)


def ranking(run: Run) -> Ranking:
    return Ranking(every_feature(run).features.names, {one: measure_test(run, one) for one in get_args(Measure)})


def variable(source: Coded, name: str) -> Variable:
    """A feature with its prepared values."""
    column, coding = source.data.column(name), source.coding
    for category in coding.categories:
        if category.name == name:
            labels = [
                "(missing)" if np.isnan(value) else number_text(value) if column.coded else column.labels[int(value)]
                for value in category.known
            ]
            levels = category.levels(source.data).astype(np.float64)
            return Variable(name, "", levels, (*labels, "(other)")[: category.n_levels])
    assert coding.preparer is not None
    place = source.features.places[name]
    values = source.features.values[:, place] / (1 if coding.factors is None else coding.factors[place])
    return Variable(name, coding.preparer.units[place], values)


def target_variable(run: Run) -> Variable:
    rows = labelled(run)
    column = rows.data.column(rows.target.name)
    if rows.target.is_class:
        return Variable(column.name, "", rows.target.values.astype(np.float64), rows.target.labels)
    return Variable(column.name, column.unit, rows.data.values(column))


@stage
def compared(run: Run) -> Compared:
    source = _coded_rows(run)
    features = source.features
    if len(features) < 2:
        raise DataError(f"Redundancy is between features, and “{features.names[0]}” is the only one.")
    if len(features) > MOST_PAIRED:
        spread = features.layout.total(features.values.var(axis=0))
        text = f"Pairs and groups are among the {MOST_PAIRED:,} most variable of the {len(features):,} features."
        run.note(Notice("paired-subset", text))
        features = features.only(np.sort(np.argsort(-spread, kind="stable")[:MOST_PAIRED]))
    return Compared(source, features, _correlations(run, features))


def _coded_rows(run: Run) -> Coded:
    """With or without a target."""
    if is_streamed(run):
        from eigenlens_engine.methods.selection.streamed import whole_coded

        return whole_coded(run, False)
    data = offered_table(run)
    is_complete = _can_rank(run) and len(coded(run).features.values) == data.n_samples
    return coded(run) if is_complete else coded_table(run, data)


def _correlations(run: Run, features: Features) -> Correlations:
    if is_streamed(run):
        from eigenlens_engine.methods.selection.streamed import whole_correlations

        return whole_correlations(run, features)
    return correlate(features, run.progress)


@stage
def correlated_pairs(run: Run) -> Pairs:
    return strongest_pairs(compared(run).correlations, N_PAIRS, run.progress)


@stage
def correlation_map(run: Run) -> CorrelationMap:
    features = compared(run).source.features
    if len(features) > MOST_MAPPED:
        if _can_rank(run):
            problem, which = every_feature(run), "with the highest F"
            names = problem.features.named(strongest_first(problem.f_scores(run.progress))[:_MAPPED_OF_MANY])
        else:
            pairs, which = correlated_pairs(run), "from the most correlated pairs"
            paired = compared(run).features.named(np.column_stack([pairs.first, pairs.second]).ravel())
            names = tuple(dict.fromkeys(paired))[:_MAPPED_OF_MANY]
        run.note(Notice("mapped-subset", f"The map shows the {len(names)} of {len(features):,} features {which}."))
        features = features.only([features.places[name] for name in names if name in features.places])
        correlations = _correlations(run, features)
    else:
        correlations = compared(run).correlations
    matrix = correlations.of_features(np.arange(len(features)))
    order = clustered_order(matrix)
    return CorrelationMap(features.named(order), matrix[np.ix_(order, order)])


@stage
def grouping(run: Run) -> Grouping:
    threshold = run.read(lambda recipe: recipe.selection.correlated)
    if not 0 < threshold <= 1:
        raise SettingsError(f"The correlation that makes a group must be above 0 and at most 1, not {threshold}.")
    both = compared(run)
    return Grouping(both.features.names, group_keepers(both.correlations, threshold, run.progress), threshold)


def _can_rank(run: Run) -> bool:
    """Redundancy needs no target, so a missing or useless one must not stand in its way."""
    offered_table(run)  # a stage that fails records no reads, so those that decide the matter are made here
    try:
        every_feature(run)
    except DataError:
        return False
    return True
