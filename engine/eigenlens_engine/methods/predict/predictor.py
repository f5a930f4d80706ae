"""A model that is ready for tomorrow's sample, and its saved form."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.figure import Axis, Curve, Figure, Layer, Points
from eigenlens_engine.core.notices import Notice, counted, listed
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.core.tables import Cells, ResultTable, row_columns
from eigenlens_engine.maths.model_distances import LEVELS, Distances, new_row_distances
from eigenlens_engine.maths.pca import PcaModel
from eigenlens_engine.methods.predict.models.fits import Fit, Forest, Linear, Machine
from eigenlens_engine.methods.predict.nesting import softmax
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.saved.components import check_pca
from eigenlens_engine.saved.intake import Intake
from eigenlens_engine.saved.model import Applied, require


@dataclass(frozen=True)
class Naming:
    """How probabilities become a class: the most probable, but of two the one to find above a threshold."""

    labels: tuple[str, ...]
    positive: int = 0
    threshold: float = 0.5

    def codes(self, probabilities: Floats) -> Ints:
        if len(self.labels) > 2 or self.threshold == 0.5:
            return probabilities.argmax(axis=1)
        return np.where(probabilities[:, self.positive] > self.threshold, self.positive, 1 - self.positive)

    def columns(self, name: str, probabilities: Floats) -> list[tuple[str, Cells]]:
        named = np.array(self.labels, dtype=object)[self.codes(probabilities)]
        each = zip([f"probability of {label}" for label in self.labels], probabilities.T, strict=True)
        return [(f"predicted {name}", named), *each]


@dataclass(frozen=True, eq=False)
class Likeness:
    """The fitted rows' principal components, with the distances that rows like them keep."""

    pca: PcaModel
    t2_limits: tuple[float, ...]
    q_limits: tuple[float, ...]

    def distances(self, values: Floats, progress: Progress) -> Distances:
        return new_row_distances(self.pca, values, self.q_limits, progress, self.t2_limits)


@dataclass(frozen=True, eq=False)
class SavedPredictor:
    takes_pictures: ClassVar[bool] = False

    intake: Intake
    summary: str  # the model and its validated score
    is_doubtful: bool  # whether that score could be chance
    names: tuple[str, ...]  # of the targets
    naming: Naming  # with no labels for amounts
    sharpness: float
    reaches: tuple[float, ...]  # of each target's 95% interval, to either side
    likeness: Likeness
    linear: Linear | None = None  # one of these three
    machine: Machine | None = None
    forest: Forest | None = None

    def __post_init__(self) -> None:
        width, labels, likeness = len(self.intake.features), self.naming.labels, self.likeness
        require(self.names and sum(map(bool, (self.linear, self.machine, self.forest))) == 1, "the model's parts")
        require(
            0 <= self.naming.positive < len(labels) if labels else len(self.reaches) == len(self.names), "the targets"
        )
        self._fit.check(width, len(labels or self.names))
        check_pca(likeness.pca, width)
        require(len(likeness.t2_limits) == len(likeness.q_limits) == len(LEVELS), "the limits")

    @property
    def _fit(self) -> Fit:
        fit = self.linear or self.machine or self.forest
        assert fit is not None
        return fit

    @property
    def description(self) -> str:
        return f"{self.summary} Fitted on {self.intake.fitted_on}."

    def apply(self, paths: Sequence[Path], progress: Progress) -> Applied:
        return self.applied(self.intake.prepared(paths, progress), progress)

    def applied(self, block: Block, progress: Progress) -> Applied:
        data, labels = block.data, self.naming.labels
        if not block.n_samples:
            raise DataError(f"{data.name} has no row to predict.")
        outside = self.likeness.distances(block.values, progress).beyond(0.99)
        outputs = self._fit.outputs(block.values)
        facts: dict[str, object] = {"outside": outside, "probabilities": None}
        if labels:
            outputs = softmax(outputs * self.sharpness)
            columns = self.naming.columns(self.names[0], outputs)
            facts |= {"predictions": list(columns[0][1]), "probabilities": outputs, "classes": labels}
            sizes = np.bincount(self.naming.codes(outputs), minlength=len(labels))
            found = listed([f"{size:,} “{label}”" for label, size in zip(labels, sizes, strict=True) if size], 6)
            if block.n_samples == 1:
                found = f"“{columns[0][1][0]}”, with a probability of {outputs[0, sizes.argmax()]:.0%}"
        else:
            ends = outputs[..., None] + np.outer(self.reaches, [-1, 1])
            columns = [
                column
                for name, own, (low, high) in zip(self.names, outputs.T, ends.transpose(1, 2, 0), strict=True)
                for column in ((f"predicted {name}", own), (f"{name} 95% from", low), (f"{name} 95% to", high))
            ]
            facts |= {"predictions": alone(outputs), "intervals": ends[:, 0] if len(self.names) == 1 else ends}
            span = " to ".join(dict.fromkeys(f"{end:.4g}" for end in (outputs[:, 0].min(), outputs[:, 0].max())))
            found = f"“{self.names[0]}” {span}, ± {self.reaches[0]:.2g} (95%)"
        trust = f"{outside.sum():,} unlike the fitted samples, and not to be trusted"
        trust = trust if outside.any() else "none is unlike the fitted samples"
        doubt = Notice("model-at-chance", "This model was no better than chance when it was validated.", "warning")
        flags = ("unlike the fitted samples", np.where(outside, "yes", "no").astype(object))
        described = row_columns(data)
        n_leading = 1 + sum(column.role == "id" for column in data.columns[:1])
        return Applied(
            f"{counted(block.n_samples, 'row')} of {data.name}: {found}; {trust}.",
            ResultTable(
                "Predictions", [*described[:n_leading], *columns[:1], flags, *columns[1:], *described[n_leading:]]
            ),
            self._figure(block, outputs, outside),
            facts,
            (*data.notices, *[doubt] * self.is_doubtful),
        )

    def _figure(self, block: Block, outputs: Floats, outside: np.ndarray) -> Figure:
        data, labels, places = block.data, self.naming.labels, np.arange(block.n_samples)
        layers: list[Layer] = []
        if labels:
            codes = self.naming.codes(outputs)
            heights, y = outputs[places, codes], Axis("Probability of the class named", limits=(0, 1.05), percent=True)
        else:
            heights, y = outputs[:, 0], Axis(f"Predicted {self.names[0]}, with its 95% interval")
            strokes = heights[:, None] + np.array([-1, 1, np.nan]) * self.reaches[0]
            layers.append(Curve(np.repeat(places + 1, 3), strokes.ravel(), "muted", width=1))
        layers.append(Points(places + 1, heights, Groups(codes, labels) if labels else 0, describe=data.row_name))
        if outside.any():
            layers.append(
                Points(places[outside] + 1, heights[outside], "bad", size=14, name="unlike the fitted", hollow=True)
            )
        return Figure("New samples", Axis("Position in the table", whole=True), y, layers)


def alone(columns: Floats) -> Floats:
    """A single column as a plain list."""
    return columns[..., 0] if columns.shape[-1] == 1 else columns
