"""Correlations, F and mRMR of all rows of a streamed table."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.maths.moments import Moments
from eigenlens_engine.methods.selection.candidates.coding import Coding, categories_of
from eigenlens_engine.methods.selection.candidates.features import Features, taming_factors
from eigenlens_engine.methods.selection.candidates.problem import Problem
from eigenlens_engine.methods.selection.candidates.summary import (
    Correlations,
    correlations_of_moments,
    summary_of_moments,
)
from eigenlens_engine.methods.selection.stages import Coded, coded, labelled, offered_table
from eigenlens_engine.prepare.preparer import nothing_left
from eigenlens_engine.prepare.streamed.census import census
from eigenlens_engine.prepare.streamed.preparation import crowded_notices, moments_over, whole_preparer
from eigenlens_engine.prepare.streamed.rows import stream_of
from eigenlens_engine.stages import Run, stage
from eigenlens_engine.validate.streamed_folds import Folding, fold_moments


@dataclass(frozen=True, eq=False)
class Picked:
    """Some of the coded features, as columns among those of all."""

    coding: Coding
    columns: Ints

    @classmethod
    def of(cls, source: Coded, features: Features) -> "Picked":
        every = source.features
        return cls(source.coding, every.layout.columns([every.places[name] for name in features.names]))

    def values(self, data: Dataset) -> Floats:
        return coded_values(self.coding, data)[:, self.columns]

    def moments(self, parts: tuple[Moments, ...]) -> list[Moments]:
        """From those of all features. A single part has the target as its last column."""
        columns = np.append(self.columns, -1) if len(parts) == 1 else self.columns
        return [part.of_columns(columns) for part in parts]


def coded_values(coding: Coding, data: Dataset) -> Floats:
    return coding.features(data).values


@stage
def whole_coded(run: Run, with_target: bool) -> Coded:
    """The sample, coded as all rows are, or as all those with a target."""
    data = labelled(run).data if with_target else offered_table(run)
    preparer, found = whole_preparer(run, with_target, False), census(run, with_target)
    known = [(column, found.levels[column.name]) for column in data.features if column.name in found.levels]
    tallies = [(column, levels.known, levels.sizes) for column, levels in known]
    categories, told = categories_of(tallies, found.n_rows, run.read(lambda recipe: recipe.preparation))
    notices = (*preparer.notices, *told, *crowded_notices(data, found))
    if not preparer.features and not categories:
        raise nothing_left(data, list(notices))
    run.note(*notices)
    coding = Coding(None, None, categories, notices)
    if preparer.features:
        factors = taming_factors(np.abs(preparer.transform(data)).max(axis=0)[: len(preparer.features)])
        coding = replace(coding, preparer=preparer, factors=factors)
    return Coded(data, coding, coding.features(data, run.progress))


def with_whole_summary(run: Run, problem: Problem) -> Problem:
    """The problem's rows stay the sample's, while all that comes from its summary is of all rows."""
    parts = Picked.of(coded(run), problem.features).moments(target_moments(run))
    return Problem(problem.features, problem.target, summary_of_moments(parts, problem.features.layout))


def whole_correlations(run: Run, features: Features) -> Correlations:
    columns = Picked.of(whole_coded(run, False), features).columns
    return correlations_of_moments(_moments(run).of_columns(columns), features.layout)


@stage
def target_moments(run: Run) -> tuple[Moments, ...]:
    source = coded(run)
    return fold_moments(run, partial(coded_values, source.coding), source.features.values.shape[1], Folding())[0]


@stage
def _moments(run: Run) -> Moments:
    source = whole_coded(run, False)
    stream_of(run).budget.check_moments(source.features.values.shape[1], 1)
    return moments_over(run, census(run, False), partial(coded_values, source.coding))
