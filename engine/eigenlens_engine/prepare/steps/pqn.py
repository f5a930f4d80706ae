from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.filling import medians
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.step import State, Step, Training
from eigenlens_engine.settings.preparation import Control


@dataclass(frozen=True)
class Pqn(Step):
    kind = "pqn"
    title = "Probabilistic quotient normalisation"
    reference = "Dieterle et al., 2006"
    gaps = "judges"

    against: Annotated[
        Literal["samples", "qc"],
        Meta(
            title="Against",
            description="A row's dilution is its median ratio to the median of these rows.",
            extra={"labels": {"samples": "All samples", "qc": "The QC samples"}},
        ),
    ] = "samples"

    @property
    def controls(self) -> Control | None:
        return "qc" if self.against == "qc" else None

    def fit(self, training: Training) -> State:
        values = training.controls("qc").values if self.controls else training.sample()
        typical = medians(values, training.progress)
        if not (typical > 0).any():
            raise DataError("No feature has a positive median. Put it before any logarithm, or filter rare features.")
        return {"typical": np.where(typical > 0, typical, np.nan)}

    def apply(self, state: State, block: Block, progress: Progress) -> Block:
        def undiluted(rows: Floats) -> Floats:
            quotients = rows / state["typical"]
            quotients[quotients <= 0] = np.nan  # what was not detected says nothing of the dilution
            return rows / np.nan_to_num(medians(quotients.T, silent), nan=1.0)[:, None]

        return block.changed(undiluted, progress)

    def sentence(self) -> str:
        rows = "QC samples" if self.controls else "samples"
        return f"Dilution was removed by probabilistic quotient normalisation against the median of the {rows}."
