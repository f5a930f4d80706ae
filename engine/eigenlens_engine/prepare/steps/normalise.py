from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.notices import counted
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.maths.columns import extremes
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.step import State, Step, Training


@dataclass(frozen=True)
class Normalise(Step):
    kind = "normalise"
    title = "Normalise each row"
    gaps = "passes"

    by: Annotated[
        Literal["sum"], Meta(title="By", description="A sum of 1 removes differences in the amount of sample.")
    ] = "sum"

    def fit(self, training: Training) -> State:
        least, most = extremes(training.rows.sample.values.T)
        warn_of_flat_rows(training, int(np.sum((least == 0) & (most == 0))))
        if (least < 0).any():
            text = "Some values are negative, so each row was divided by the sum of its absolute values."
            training.warn("negative-shares", text)
        return {}

    def apply(self, state: State, block: Block, progress: Progress) -> Block:
        return block.changed(_shares, progress).in_units("")

    def sentence(self) -> str:
        return "Each sample was divided by its sum."


def warn_of_flat_rows(training: Training, count: int) -> None:
    if count:
        rows = counted(count, training.rows.sample.data.row_noun)
        training.warn("flat-rows", f"{rows} with one value throughout cannot be normalised, and became all 0.")


def divided(rows: Floats, by: Floats) -> Floats:
    return rows / np.where(by > 0, by, 1.0)[:, None]


def within_one(rows: Floats) -> Floats:
    """Rows whose sums and squares cannot overflow."""
    return divided(rows, np.fmax.reduce(np.abs(rows), axis=1))


def _shares(rows: Floats) -> Floats:
    rows = within_one(rows)
    sums = np.abs(rows).sum(axis=1)
    return divided(rows, np.nansum(np.abs(rows), axis=1) if np.isnan(sums).any() else sums)
