"""What every figure of the open data shares: its classes, its features' descriptions, the names of its transforms."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.figures.classes import Classes
from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.prepare.steps import step_of
from eigenlens_engine.settings.preparation import StepUse
from eigenlens_engine.stages import Run, stage

_MOST_CLASSES = 500
_MOST_COLUMNS = 200
_TRANSFORMS = {
    "sqrt": "square root",
    "log-cpm": "log₂ CPM",
    "clr": "CLR",
    "hellinger": "Hellinger",
    "snv": "SNV",
    "msc": "MSC",
    "pqn": "PQN",
    "quantile": "quantile-normalised",
    "normalise": "normalised",
    "detrend": "detrended",
    "baseline": "baseline removed",
}


@dataclass(frozen=True, eq=False)
class Vocabulary:
    classes: Classes = field(default_factory=dict)
    about: Mapping[str, str] = field(default_factory=dict)
    transforms: tuple[str, ...] = ()
    row_ids: Ints | None = None
    replicates: Ints | None = None  # a code for each of those rows

    def replicates_of(self, row_ids: Ints | None) -> Ints | None:
        if self.row_ids is None or self.replicates is None or row_ids is None:
            return None
        return self.replicates.take(np.searchsorted(self.row_ids, row_ids), mode="clip")


def vocabulary(run: Run) -> Vocabulary:
    """Empty without readable data, since lessons have figures too."""
    try:
        return _vocabulary(run) if run.read(lambda recipe: recipe.source) else Vocabulary()
    except EigenlensError:
        return Vocabulary()


@stage
def _vocabulary(run: Run) -> Vocabulary:
    data = full_table(run)
    about = {column.name: column.described("") for column in data.columns if column.about or column.key}
    steps = run.read(lambda recipe: recipe.preparation.steps)
    transforms = tuple(filter(None, (_transform(use) for use in steps if use.on)))
    return Vocabulary(_classes(run, data), about, transforms, data.row_ids, data.group_codes())


def _classes(run: Run, data: Dataset) -> Classes:
    renamed = run.read(lambda recipe: recipe.study.classes)
    as_read = {one.column: {shown: read for read, shown in reversed(one.names)} for one in renamed}
    columns = [column for column in data.columns if column.is_categorical and column.role != "id"]
    classes = {}
    for column in sorted(columns, key=lambda one: (one.role != "target", one.role == "feature"))[:_MOST_COLUMNS]:
        if len(labels := data.groups(column).labels) <= _MOST_CLASSES:
            classes[column.name] = {label: as_read.get(column.name, {}).get(label, label) for label in labels}
    return classes


def _transform(use: StepUse) -> str:
    if use.kind == "log":
        return {"2": "log₂", "10": "log₁₀"}.get(str(vars(step_of(use))["base"]), "ln")
    if use.kind == "savgol":
        order = vars(step_of(use))["derivative"]
        return ("smoothed", "1st derivative", "2nd derivative")[order] if order < 3 else f"derivative {order}"
    return _TRANSFORMS.get(use.kind, "")
