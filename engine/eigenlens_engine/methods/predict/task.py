"""What is to be predicted from what, and the features that a fold may use."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.picking.candidates.features import Features, Layout, tamed
from eigenlens_engine.picking.candidates.problem import Problem
from eigenlens_engine.picking.plans import Plan, pick
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.preparer import Preparer, prepare
from eigenlens_engine.settings.preparation import Preparation
from eigenlens_engine.validate.folds import Target


@dataclass(frozen=True, eq=False)
class Task:
    """The rows that have a target, and are not the test set."""

    preparation: Preparation
    preparer: Preparer
    block: Block
    target: Target  # the first, if there are several
    names: tuple[str, ...]  # of the targets
    responses: Floats  # a column for each target, or a 0/1 column for each class
    groups: Ints | None
    plan: Plan | None = None  # of the selection
    forced_out: tuple[str, ...] = ()

    @property
    def n_rows(self) -> int:
        return self.block.n_samples

    @cached_property
    def n_units(self) -> int:
        """How many rows count as independent."""
        return self.n_rows if self.groups is None else len(np.unique(self.groups))

    @property
    def n_errors(self) -> int:
        """How many independent errors a loss is the mean of: a sample makes one for each class but the last."""
        return self.n_units * max(len(self.target.labels) - 1, 1)

    @property
    def width(self) -> int:
        return min(len(self.block.features), self.plan.depth) if self.plan else len(self.block.features)

    @property
    def is_same_in_folds(self) -> bool:
        return not self.preparer.learns and self.plan is None

    @cached_property
    def heeds_target(self) -> bool:
        """Whether the features depend on the target. Steps are tried, so that none has to declare it."""
        if self.plan or not self.preparer.learns:
            return bool(self.plan)
        data = self.shuffled(np.random.default_rng(0).permutation(self.n_rows)).block.data
        other = prepare(Rows(data), self.preparation)[1].sample
        return other.features != self.block.features or not np.array_equal(other.values, self.block.values)

    def shuffled(self, order: Ints) -> "Task":
        """With the targets of the rows in `order`, for the steps too."""
        data, column = self.block.data, self.block.data.column(self.target.name)
        if self.preparer.learns:
            is_number = column.kind == "number"
            cells: NDArray[Any] = (data.numbers if is_number else data.codes).copy()
            cells[:, column.slot] = cells[order, column.slot]
            data = replace(data, numbers=cells) if is_number else replace(data, codes=cells)
        block = replace(self.block, data=data)
        return replace(self, block=block, target=self.target.take(order), responses=self.responses[order])

    def in_fold(self, training: Ints, test: Ints, progress: Progress) -> tuple[Floats, Floats]:
        """The values of both, by steps and a selection that were learnt from `training`."""
        if self.preparer.learns:
            preparer, rows = prepare(Rows(self.block.data.take(training)), self.preparation, progress)
            names, own, other = preparer.features, rows.sample.values, preparer.transform(self.block.data.take(test))
        else:
            names, own, other = self.block.features, self.block.values[training], self.block.values[test]
        if self.plan is None:
            return own, other
        columns = self.picked(own, names, training, progress)
        return own[:, columns], other[:, columns]

    def picked(self, values: Floats, names: tuple[str, ...], rows: Ints, progress: Progress) -> Ints:
        """The columns that the selection takes on these rows, ascending."""
        assert self.plan is not None
        features, target = Features(tamed(values), names, Layout.plain(len(names))), self.target.take(rows)
        if not np.ptp(target.values):
            return np.arange(min(self.plan.depth, len(names)))
        if target.is_class:
            present, codes = np.unique(target.values, return_inverse=True)
            target = Target(target.name, codes, tuple(target.labels[code] for code in present))
        problem = Problem(features, target, None if self.groups is None else self.groups[rows]).without(self.forced_out)
        plan = replace(self.plan, depth=min(self.plan.depth, len(problem.features)))
        chosen = problem.features.named(pick(problem, plan, progress).subset(plan.depth))
        return np.sort(features.columns_of(chosen or names[:1]))


def responses_of(data: Dataset, names: tuple[str, ...], labels: tuple[str, ...]) -> Floats:
    """A row whose target is missing, or is none of these classes, is NaN."""
    if not labels:
        return np.column_stack([data.values(data.column(name)) for name in names])
    groups, places = data.groups(data.column(names[0])), {label: place for place, label in enumerate(labels)}
    codes = np.array([*(places.get(label, -1) for label in groups.labels), -1])[groups.codes]
    return np.where(codes[:, None] < 0, np.nan, codes[:, None] == np.arange(len(labels)))
