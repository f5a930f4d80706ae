from dataclasses import dataclass
from itertools import compress

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.step import State, Step, Training


@dataclass(frozen=True)
class Sqrt(Step):
    kind = "sqrt"
    title = "Square root"
    gaps = "passes"

    @property
    def is_cellwise(self) -> bool:
        return True

    def fit(self, training: Training) -> State:
        if (outside := training.sum(_negatives)).any():
            names = listed(list(compress(training.features, outside)))
            text = f"{counted(int(outside.sum()), 'value')} below 0 had no square root and became 0, in {names}."
            training.warn("outside-transform", text, training.fix("Do not transform"))
            training.sentences.append("Values outside its domain were first replaced by 0.")
        return {}

    def apply(self, state: State, block: Block, progress: Progress) -> Block:
        return block.changed(lambda rows: np.sqrt(np.maximum(rows, 0)), progress).in_units("sqrt {}")

    def sentence(self) -> str:
        return "The values were transformed by the square root."


def _negatives(values: Floats) -> Ints:
    return (values < 0).sum(axis=0)
