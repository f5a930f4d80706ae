"""What is to be predicted from what, and the features that a fold may use."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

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
    """Folds count the rows of `block`. A step may have merged rows of `raw` into one of them, or set some aside."""

    raw: Dataset
    owners: Ints  # for each raw row, its row of `block`; -1 for one that only teaches the steps, such as a QC sample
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
        raw = self.shuffled(np.random.default_rng(0).permutation(self.n_rows)).raw
        preparer, other = prepare(Rows(raw), self.preparation)
        values = self._rows_of(other.sample, np.arange(self.n_rows))
        return preparer.features != self.block.features or not np.array_equal(values, self.block.values)

    def shuffled(self, order: Ints) -> "Task":
        """With the targets of the rows in `order`, for the steps too."""
        raw, column = self.raw, self.raw.column(self.target.name)
        if self.preparer.learns:
            field = "numbers" if column.kind == "number" else "codes"
            cells, owned = getattr(raw, field).copy(), self.owners >= 0
            sources = np.searchsorted(raw.row_ids, self.block.data.row_ids)[order]
            cells[owned, column.slot] = cells[sources[self.owners[owned]], column.slot]
            raw = replace(raw, **{field: cells})
        return replace(self, raw=raw, target=self.target.take(order), responses=self.responses[order])

    def in_fold(self, training: Ints, test: Ints, progress: Progress) -> tuple[Floats, Floats]:
        """The values of both, by steps and a selection that were learnt from `training`."""
        if self.preparer.learns:
            teaching = self.raw.take(np.flatnonzero(np.isin(self.owners, np.append(training, -1))))
            preparer, rows = prepare(Rows(teaching), self.preparation, progress)
            tested = preparer.apply(self.raw.take(np.flatnonzero(np.isin(self.owners, test))), progress)
            names, own, other = preparer.features, self._rows_of(rows.sample, training), self._rows_of(tested, test)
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

    def _rows_of(self, block: Block, rows: Ints) -> Floats:
        return block.values[np.searchsorted(block.data.row_ids, self.block.data.row_ids[rows])]


def responses_of(data: Dataset, names: tuple[str, ...], labels: tuple[str, ...]) -> Floats:
    """A row whose target is missing, or is none of these classes, is NaN."""
    if not labels:
        return np.column_stack([data.values(data.column(name)) for name in names])
    groups, places = data.groups(data.column(names[0])), {label: place for place, label in enumerate(labels)}
    codes = np.array([*(places.get(label, -1) for label in groups.labels), -1])[groups.codes]
    return np.where(codes[:, None] < 0, np.nan, codes[:, None] == np.arange(len(labels)))


def owners_of(raw: Dataset, kept: Dataset, preparer: Preparer, n_prepared: int) -> Ints:
    """Rows that a step merged share a value in a column that it goes by, and which tells the kept rows apart."""
    owners, places = np.full(raw.n_samples, -1), np.searchsorted(raw.row_ids, kept.row_ids)
    merging = (name for fitted in preparer.steps for name in fitted.step.row_columns if n_prepared < raw.n_samples)
    for name in merging:
        groups = raw.groups(raw.column(name))
        own = groups.codes[places]
        if len(np.unique(own[own >= 0])) == np.sum(own >= 0):
            by_code = np.full(len(groups.labels) + 1, -1)
            by_code[own[own >= 0]] = np.flatnonzero(own >= 0)
            owners = np.maximum(owners, by_code[groups.codes])
    owners[places] = np.arange(len(places))
    return owners
