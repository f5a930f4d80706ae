"""The preparation, learnt from all rows of a streamed table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.maths.moments import Moments, moments_of
from eigenlens_engine.prepare.filling import Filler, fit_filler
from eigenlens_engine.prepare.one_hot import fit_one_hot
from eigenlens_engine.prepare.preparer import ROUNDING, Preparer, fill_notice, nothing_left, sparse_notices, too_sparse
from eigenlens_engine.prepare.rescaling import Rescaler, fit_rescaler
from eigenlens_engine.prepare.stages import Prepared, table
from eigenlens_engine.prepare.streamed.census import Census, Profile, census
from eigenlens_engine.prepare.streamed.rows import Sum, stream_of, sum_over_rows
from eigenlens_engine.settings.preparation import Preparation
from eigenlens_engine.sources.streaming.opening import of_sample
from eigenlens_engine.stages import Run, stage

Values = Callable[[Dataset], Floats]

_LEARNT_FROM_SAMPLE = ("median", "neighbours", "pca")


def whole_prepared(run: Run) -> Prepared:
    """The sample, prepared as all rows are."""
    data, preparer = table(run), whole_preparer(run, False, True)
    census(run, False)
    if not preparer.features:
        raise nothing_left(data, list(preparer.notices))
    return Prepared(data, preparer.transform(data, run.progress), preparer)


def crowded_notices(data: Dataset, found: Census) -> list[Notice]:
    names = [c.name for c in data.features if c.is_categorical and c.name not in found.levels]
    text = f"{counted(len(names), 'feature')} with too many categories left out: {listed(names)}."
    return [Notice("too-many-categories", text, "warning")] if names else []


@stage
def whole_preparer(run: Run, labelled: bool, with_categories: bool) -> Preparer:
    """What `fit_preparer` would give for all rows, except that it may have no feature left."""
    data, found, settings = table(run), census(run, labelled), run.read(lambda recipe: recipe.preparation)
    categories = [column for column in data.features if with_categories and column.name in found.levels]
    gaps = np.append(found.gaps, [found.levels[column.name].n_missing for column in categories])
    sparse = too_sparse(gaps, found.n_rows, settings)
    notices = sparse_notices([column.name for column in compress([*found.numeric, *categories], sparse)], settings)
    categories = list(compress(categories, ~sparse[len(found.numeric) :]))
    usable, constant = ~sparse[: len(found.numeric)], []
    if settings.normalisation == "none":
        varies = found.profile.most > found.profile.least
        constant = [column.name for column in compress(found.numeric, usable & ~varies)]
        usable &= varies
    columns = list(compress(found.numeric, usable))
    names = tuple(column.name for column in columns)

    inputs = Preparer(names, (), names, Filler(found.profile.mean[usable]), Rescaler(), np.arange(len(names)), (), ())
    if names:
        inputs = _with_filler(run, found, inputs, found.gaps[usable], settings)
        inputs = _with_rescaler(run, found, inputs, settings)
    kept = inputs.kept
    if names and (settings.normalisation, settings.transform) != ("none", "none"):
        profile = profile_of(run, found, inputs.transform)
        tolerance = 0 if settings.normalisation == "none" else ROUNDING
        varies = profile.most > profile.least + tolerance * np.abs(profile.least)
        constant, kept = [*constant, *compress(names, ~varies)], np.flatnonzero(varies)
    one_hot, single_level, coding_notices = fit_one_hot(*_one_row_a_level(categories, found), settings)
    notices += inputs.notices
    if constant := constant + single_level:
        text = f"{counted(len(constant), 'constant column')} left out: {listed(constant)}."
        notices.append(Notice("constant-columns", text))
    notices += [*coding_notices, *(crowded_notices(data, found) if with_categories else ())]
    if 0 < settings.most_variable < len(kept):
        text = f"Kept the {settings.most_variable:,} most variable of {counted(len(kept), 'numeric feature')}."
        notices.append(Notice("most-variable", text, fix=Fix("Keep all", (("preparation.most_variable", 0),))))
        squares = moments_over(run, found, inputs.transform).scatter.diagonal()[kept]
        kept = np.sort(kept[np.argsort(-squares, kind="stable")[: settings.most_variable]])

    chosen, dummies = [columns[place] for place in kept], [name for coding in one_hot for name in coding.names]
    stream_of(run).budget.check_moments(len(chosen) + len(dummies), 1)
    units = (*(inputs.rescaler.unit(column.unit) for column in chosen), *[""] * len(dummies))
    features = (*(column.name for column in chosen), *dummies)
    return replace(inputs, features=features, units=units, kept=kept, one_hot=one_hot, notices=tuple(notices))


def moments_over(run: Run, found: Census, values: Values) -> Moments:
    return sum_over_rows(run, found.sieve, partial(_then, values, moments_of), "Computing covariances of all rows")


def profile_of(run: Run, found: Census, values: Values) -> Profile:
    return sum_over_rows(run, found.sieve, partial(_then, values, Profile.of), "Measuring all rows")


def _with_filler(run: Run, found: Census, inputs: Preparer, gaps: Ints, settings: Preparation) -> Preparer:
    means, raw = inputs.filler.centre, partial(_raw, inputs.inputs)
    # The row of means gives a value to a column that has none in the sample.
    known = np.vstack([raw(table(run)), means])
    if settings.missing == "half-minimum":
        places = [column.name in inputs.inputs for column in found.numeric]
        known = np.vstack([found.profile.least[places], profile_of(run, found, partial(_above, raw, 0)).least])
    notices = [fill_notice(inputs.inputs, gaps, found.n_rows, settings)] if gaps.any() else []
    if notices and settings.missing in _LEARNT_FROM_SAMPLE:
        text = "This way of filling cannot be streamed: it was learnt from the sample, then applied to all rows."
        exact = Fix("Fill with the exact mean", (("preparation.missing", "mean"),))
        notices.append(Notice("filled-from-sample", text, "warning", exact))
    return replace(inputs, filler=fit_filler(known, means, settings, run.progress), notices=tuple(notices))


def _with_rescaler(run: Run, found: Census, inputs: Preparer, settings: Preparation) -> Preparer:
    if settings.normalisation == settings.transform == "none":
        return inputs
    rescaler, told = fit_rescaler(inputs.transform(table(run)), inputs.inputs, settings, run.progress)
    notices = [of_sample(notice) for notice in told]
    if settings.transform != "none":
        # What stands in for a value that the transform cannot take depends on the least one that it can.
        before = replace(inputs, rescaler=Rescaler("sum")) if settings.normalisation == "sum" else inputs
        bound = {"log1p": -1.0, "sqrt": -np.finfo(float).smallest_subnormal}.get(settings.transform, 0.0)
        inside = profile_of(run, found, partial(_above, before.transform, bound))
        least = np.nan_to_num(inside.least, nan=bound)[None]
        floor = fit_rescaler(least, inputs.inputs, replace(settings, normalisation="none"))[0].floor
        rescaler, outside = replace(rescaler, floor=floor), found.n_rows - inside.present
        if outside.any():
            text = (
                f"In all rows, {counted(int(outside.sum()), 'value')} had no {settings.transform} and got a stand-in, "
                f"in {listed(list(compress(inputs.inputs, outside)))}."
            )
            notices.insert(0, Notice("outside-transform-in-all-rows", text, "warning"))
    return replace(inputs, rescaler=rescaler, notices=(*inputs.notices, *notices))


def _one_row_a_level(columns: Sequence[Column], found: Census) -> tuple[Dataset, list[Column]]:
    """A small table that has each level of these columns, which is all that one-hot coding asks about."""
    levels = [found.levels[column.name].known for column in columns]
    height = max(map(len, levels), default=0)
    numbers = np.array([np.resize(known, height) for known in levels]).reshape(len(levels), height).T
    is_label = np.array([column.kind != "number" for column in columns], dtype=bool)
    codes = np.where(is_label & ~np.isnan(numbers), numbers, -1).astype(np.int32)
    placed = [replace(column, slot=slot) for slot, column in enumerate(columns)]
    return Dataset("", tuple(placed), numbers, codes, np.arange(height)), placed


def _raw(names: tuple[str, ...], data: Dataset) -> Floats:
    return data.matrix([data.column(name) for name in names])


def _above(values: Values, bound: float, data: Dataset) -> Floats:
    matrix = values(data)
    return np.where(matrix > bound, matrix, np.nan)


def _then(values: Values, summarise: Callable[[Floats], Sum], data: Dataset) -> Sum:
    return summarise(values(data))
