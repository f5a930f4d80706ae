from dataclasses import dataclass
from functools import partial

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.step import State, Step, Training


@dataclass(frozen=True)
class Quantile(Step):
    """Ties get the value at their mean rank, and a row with gaps is stretched over all ranks, as in limma."""

    kind = "quantile"
    title = "Quantile normalisation"
    reference = "Bolstad et al., 2003"
    gaps = "judges"

    def fit(self, training: Training) -> State:
        if len(training.features) < 2:
            raise DataError("It needs several features.")
        count, total = training.sum(_summed_quantiles)
        return {"quantiles": total / max(count, 1)}

    def apply(self, state: State, block: Block, progress: Progress) -> Block:
        return block.changed(partial(_at_ranks, state["quantiles"]), progress)

    def sentence(self) -> str:
        return "The samples were given one distribution by quantile normalisation."


def _summed_quantiles(values: Floats) -> tuple[int, Floats]:
    ordered, width = np.sort(values, axis=1), values.shape[1]
    counts = width - np.isnan(ordered).sum(axis=1)
    for row in np.flatnonzero((counts > 0) & (counts < width)):
        ordered[row] = np.interp(
            np.linspace(0, counts[row] - 1, width), np.arange(counts[row]), ordered[row, : counts[row]]
        )
    return int(np.count_nonzero(counts)), ordered.sum(axis=0, where=counts[:, None] > 0)


def _at_ranks(quantiles: Floats, rows: Floats) -> Floats:
    width, order = rows.shape[1], np.argsort(rows, axis=1)
    ordered, places = np.take_along_axis(rows, order, axis=1), np.arange(width)
    is_tied, gaps = ordered[:, 1:] == ordered[:, :-1], np.isnan(ordered)
    found = np.broadcast_to(quantiles, rows.shape)
    if is_tied.any() or gaps.any():
        first = np.maximum.accumulate(np.where(np.pad(is_tied, ((0, 0), (1, 0))), 0, places), axis=1)
        last = np.minimum.accumulate(np.where(np.pad(is_tied, ((0, 0), (0, 1))), width, places)[:, ::-1], axis=1)
        stretch = (width - 1) / np.maximum(width - 1 - gaps.sum(axis=1, keepdims=True), 1)
        found = np.where(gaps, np.nan, np.interp((first + last[:, ::-1]) / 2 * stretch, places, quantiles))
    result = np.empty(rows.shape)
    np.put_along_axis(result, order, found, axis=1)
    return result
