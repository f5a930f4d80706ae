from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.step import State, Step, Training
from eigenlens_engine.prepare.steps.normalise import divided, warn_of_flat_rows, within_one


@dataclass(frozen=True)
class Snv(Step):
    kind = "snv"
    title = "Standard normal variate"
    reference = "Barnes, Dhanoa and Lister, 1989"

    def fit(self, training: Training) -> State:
        values = training.rows.sample.values
        warn_of_flat_rows(training, int(np.sum(values.min(axis=1) == values.max(axis=1))))
        return {}

    def apply(self, state: State, block: Block, progress: Progress) -> Block:
        return block.changed(_standardised, progress).in_units("")

    def sentence(self) -> str:
        return "Each sample was centred and scaled to a standard normal variate."


def _standardised(rows: Floats) -> Floats:
    rows = within_one(rows)
    rows -= rows.mean(axis=1, keepdims=True)
    return divided(rows, np.sqrt(np.einsum("ij,ij->i", rows, rows) / max(rows.shape[1] - 1, 1)))
