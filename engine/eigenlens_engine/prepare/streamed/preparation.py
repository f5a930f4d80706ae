"""The preparation, learnt from all rows of a streamed table."""

from collections.abc import Callable
from functools import partial

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.notices import Notice, counted, listed
from eigenlens_engine.maths.moments import Moments, moments_of
from eigenlens_engine.prepare.preparer import Preparer, prepare
from eigenlens_engine.prepare.stages import labelled_rows, table_rows
from eigenlens_engine.prepare.streamed.census import Census, Profile
from eigenlens_engine.prepare.streamed.rows import Sum, sum_over_rows
from eigenlens_engine.stages import Run, stage

Values = Callable[[Dataset], Floats]


def crowded_notices(data: Dataset, found: Census) -> list[Notice]:
    names = [c.name for c in data.features if c.is_categorical and c.name not in found.levels]
    text = f"{counted(len(names), 'feature')} with too many categories left out: {listed(names)}."
    return [Notice("too-many-categories", text, "warning")] if names else []


@stage
def whole_preparer(run: Run, labelled: bool, with_categories: bool) -> Preparer:
    rows = labelled_rows(run) if labelled else table_rows(run)
    return prepare(rows, run.read(lambda recipe: recipe.preparation), run.progress, with_categories)[0]


def moments_over(run: Run, found: Census, values: Values) -> Moments:
    return sum_over_rows(run, found.sieve, partial(_then, values, moments_of), "Computing covariances of all rows")


def profile_of(run: Run, found: Census, values: Values) -> Profile:
    return sum_over_rows(run, found.sieve, partial(_then, values, Profile.of), "Measuring all rows")


def _then(values: Values, summarise: Callable[[Floats], Sum], data: Dataset) -> Sum:
    return summarise(values(data))
