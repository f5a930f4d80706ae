"""Correspondence analysis of a table of counts, and what such a table must not hold."""

from collections.abc import Callable
from functools import partial

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.maths.correspondence import Inertia, correspondence
from eigenlens_engine.methods.pca.relatives.solution import (
    Solution,
    check_size,
    column_coordinates,
    depth,
    exclusion,
    inertia_reading,
)
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.chosen import with_constants
from eigenlens_engine.prepare.stages import table
from eigenlens_engine.settings.pca import choosing
from eigenlens_engine.stages import Run, stage

Counting = Callable[[Dataset], Floats]

_APART = 1 - 1e-9  # the eigenvalue of a table that falls into blocks


def counts_solution(run: Run) -> Solution:
    given, counting, fit = _fit(run)
    return Solution(
        given.data,
        frozenset(given.features),
        inertia_reading(run, fit, given.features, "CA"),
        fit.eigenvalues,
        fit.scores,
        column_coordinates(fit),
        np.ones(len(given.features), dtype=bool),
        partial(_placed, counting, fit),
        fit,
    )


@stage
def _fit(run: Run) -> tuple[Block, Counting, Inertia]:
    given, counting = _counts(run)
    check_size(given.n_samples, len(given.features), "columns")
    _check_rows(run, given)
    run.progress(None, "Correspondence analysis")
    fit = correspondence(given.values, run.read(depth))
    if fit.eigenvalues[0] > _APART:
        is_high = fit.scores[:, 0] > 0
        rows = np.flatnonzero(is_high if is_high.mean() <= 0.5 else ~is_high)
        text = (
            f"Some rows share no column with the rest, and the first axis only sets them apart: "
            f"{listed([given.data.row_name(row) for row in rows.tolist()])}."
        )
        run.note(Notice("counts-in-blocks", text, "warning", exclusion(run, given.data.take(rows)), "headline"))
    totals = np.isclose(2 * given.values, given.values.sum(axis=1, keepdims=True)).all(axis=0)
    if totals.any() and len(totals) > 2:
        name = given.features[int(totals.argmax())]
        text = f"“{name}” is the sum of the other columns, and halves every eigenvalue."
        run.note(Notice("total-column", text, "warning", Fix("Leave it out", roles=((name, "ignored"),)), "headline"))
    return given, counting, fit


def _counts(run: Run) -> tuple[Block, Counting]:
    data = table(run)
    if labels := [column.name for column in data.features if column.is_categorical]:
        raise DataError(
            f"Correspondence analysis needs counts, and these features hold categories: {listed(labels)}.",
            Fix("Use MCA", choosing("mca")),
        )
    given = Block.of(tuple(column.name for column in data.features), data)
    is_changed = run.read(lambda recipe: bool(recipe.pca.features) or any(use.on for use in recipe.preparation.steps))
    counting: Counting
    if is_changed or not given.features or np.isnan(given.values).any():
        given = chosen = with_constants(run)
        counting = chosen.preparer.transform
        if not is_changed:
            text = "Empty cells were filled in, not counted as 0. If they mean “none”, write 0 in them."
            run.note(Notice("counts-filled", text, "warning", rank="headline"))
    else:
        # The preparation would drop a constant column, whose share of each row does vary.
        is_seen = given.values.any(axis=0)
        if unseen := [given.features[at] for at in np.flatnonzero(~is_seen)]:
            run.note(Notice("empty-counts", f"{counted(len(unseen), 'column')} of zeros left out: {listed(unseen)}."))
        given = given.keep(np.flatnonzero(is_seen))
        counting = partial(_as_read, given.features)
    if negative := [given.features[at] for at in np.flatnonzero((given.values < 0).any(axis=0))]:
        cause = " A step of the preparation may have made them." * is_changed
        raise DataError(
            f"Counts cannot be negative, and these features have negative values: {listed(negative)}.{cause} "
            "PCA takes any numbers.",
            Fix("Use PCA", choosing("pca")),
        )
    if min(given.values.shape) < 2:
        raise DataError("Correspondence analysis needs at least two rows and two columns of counts.")
    return given, counting


def _check_rows(run: Run, given: Block) -> None:
    if (empty := given.data.take(np.flatnonzero(~given.values.any(axis=1)))).n_samples:
        names = listed([empty.row_name(row) for row in range(empty.n_samples)])
        raise DataError(
            f"Nothing was counted in {counted(empty.n_samples, 'row')}: {names}. An empty row has no proportions, "
            "and so no place on the map. Exclude such rows, or remove them from the file.",
            exclusion(run, empty),
        )


def _as_read(features: tuple[str, ...], data: Dataset) -> Floats:
    return Block.of(features, data).values


def _placed(counting: Counting, fit: Inertia, data: Dataset) -> Floats:
    counts = counting(data)
    has_place = (counts >= 0).all(axis=1) & counts.any(axis=1)
    scores = np.full((len(counts), fit.axes.shape[1]), np.nan)
    scores[has_place] = fit.place(counts[has_place])
    return scores
