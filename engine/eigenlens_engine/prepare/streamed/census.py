"""The pass that counts the rows which take part, and measures each feature among them."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset, number_text
from eigenlens_engine.core.errors import LimitError
from eigenlens_engine.core.notices import Fix, Notice, counted
from eigenlens_engine.maths.columns import column_means, extremes, means_and_deviations
from eigenlens_engine.prepare.preparer import too_sparse
from eigenlens_engine.prepare.stages import full_table, table
from eigenlens_engine.prepare.streamed.rows import Sieve, stream_of, sum_over_table
from eigenlens_engine.stages import Run, stage
from eigenlens_engine.validate.folds import MOST_CLASSES

_COUNTED = ("excluded-rows", "filtered-rows", "incomplete-rows", "no-target-value")


@dataclass(frozen=True, eq=False)
class Profile:
    """Of each column of a matrix with gaps. A column with no value has the mean 0 and the extremes NaN."""

    present: Ints
    mean: Floats
    least: Floats
    most: Floats

    @classmethod
    def of(cls, values: Floats) -> "Profile":
        present, mean = np.full(values.shape[1], len(values)), column_means(values)
        if (gappy := np.isnan(mean)).any():
            present[gappy] -= np.isnan(values[:, gappy]).sum(axis=0)
            mean[gappy] = means_and_deviations(values[:, gappy])[0]
        return cls(present, mean, *extremes(values))

    def __add__(self, other: "Profile") -> "Profile":
        present = self.present + other.present
        share = other.present / np.maximum(present, 1)
        mean = self.mean * (1 - share) + other.mean * share
        return Profile(present, mean, np.fmin(self.least, other.least), np.fmax(self.most, other.most))


@dataclass(frozen=True, eq=False)
class Levels:
    """A column's distinct values or codes, ascending with NaN last, and their counts. It stops once there are many."""

    known: Floats
    sizes: Ints

    @classmethod
    def of(cls, values: Floats) -> "Levels":
        return cls(*np.unique(values, return_counts=True))

    def __add__(self, other: "Levels") -> "Levels":
        if self.is_crowded:
            return self
        known, places = np.unique(np.append(self.known, other.known), return_inverse=True)
        return Levels(known, np.bincount(places, np.append(self.sizes, other.sizes)).astype(np.int64))

    @property
    def is_crowded(self) -> bool:
        return len(self.known) > MOST_CLASSES + 1

    @property
    def n_missing(self) -> int:
        return int(self.sizes[np.isnan(self.known)].sum())

    def labels(self, column: Column) -> tuple[str, ...]:
        is_number = column.kind == "number"
        return tuple(number_text(value) if is_number else column.labels[int(value)] for value in self.known)


@dataclass(frozen=True, eq=False)
class Census:
    sieve: Sieve
    n_rows: int
    lost: Ints  # to each step of the sieve
    numeric: tuple[Column, ...]  # the features of `profile`
    profile: Profile
    levels: dict[str, Levels]  # of the columns of classes, unless they have too many

    @property
    def gaps(self) -> Ints:
        return self.n_rows - self.profile.present


def census(run: Run, labelled: bool) -> Census:
    """Of the rows that take part, or of those among them that have a target. Its counts replace the sample's."""
    table(run)  # the sample finds a filter at fault at once
    sieve = _chosen_rows(run)
    if run.read(lambda recipe: recipe.preparation.complete_rows):
        sieve = replace(sieve, required=(_gappy_features(run),))
    target = full_table(run).target
    found = _census(run, sieve.required + (((target.name,),) if labelled and target else ()))
    fixes = [notice.fix for notice in run.notices if notice.code == "filtered-rows"]
    run.retract(lambda notice: notice.code in _COUNTED)
    run.note(*_row_notices(found, fixes, target.name if labelled and target else None))
    return found


def classes_of(run: Run) -> Levels:
    """Those of a target of classes."""
    target = full_table(run).required_target("This")
    if (levels := census(run, True).levels.get(target.name)) is None:
        raise LimitError(f"“{target.name}” has more than {MOST_CLASSES:,} classes, which is the limit.")
    return levels


def _chosen_rows(run: Run) -> Sieve:
    data, filters = full_table(run), run.read(lambda recipe: recipe.preparation.filters)
    for one in filters:
        if one.test in "<≤>≥" and stream_of(run).schema.is_crowded(data.column(one.column)):
            raise LimitError(
                f"The filter “{one}” cannot be streamed, since “{one.column}” has too many different times to put in "
                "order. Filter by a column of days or of numbers, or raise the memory limit.",
                fix=Fix("Remove the filter", (("preparation.filters", tuple(f for f in filters if f != one)),)),
            )
    return Sieve(np.array(run.read(lambda recipe: recipe.excluded_rows), dtype=np.int64), filters)


def _gappy_features(run: Run) -> tuple[str, ...]:
    before = _census(run, ())
    categories = [column.name for column in full_table(run).features if column.name in before.levels]
    gaps = np.append(before.gaps, [before.levels[name].n_missing for name in categories])
    counts = (gaps > 0) & ~too_sparse(gaps, before.n_rows, run.read(lambda recipe: recipe.preparation))
    return tuple(compress([*(column.name for column in before.numeric), *categories], counts))


@stage
def _census(run: Run, required: tuple[tuple[str, ...], ...]) -> Census:
    data, schema, sieve = full_table(run), stream_of(run).schema, replace(_chosen_rows(run), required=required)
    numeric = tuple(column for column in data.features if not column.is_categorical)
    # Feature selection offers every category, whatever its role.
    others = [c for c in data.columns if c.kind == "category" or (c.is_categorical and c.role in ("feature", "target"))]
    names = tuple(column.name for column in others if not schema.is_crowded(column))
    n_rows, lost, profile, levels = sum_over_table(run, partial(_count, sieve, numeric, names), "Counting all rows")
    return Census(sieve, n_rows, lost, numeric, profile, {k: v for k, v in levels.items() if not v.is_crowded})


def _count(
    sieve: Sieve, numeric: tuple[Column, ...], names: tuple[str, ...], data: Dataset
) -> tuple[int, Ints, Profile, dict[str, Levels]]:
    data, lost = sieve.sifted(data)
    levels = {name: Levels.of(data.values(data.column(name))) for name in names}
    return data.n_samples, lost, Profile.of(data.matrix(numeric)), levels


def _row_notices(found: Census, filter_fixes: list[Fix | None], target: str | None) -> list[Notice]:
    filters, lost = found.sieve.filters, found.lost.tolist()
    n_unlabelled = lost.pop() if target else 0
    notices = []
    if lost[0]:
        restore = Fix("Restore", (("excluded_rows", ()),))
        notices.append(Notice("excluded-rows", f"{counted(lost[0], 'row')} excluded.", fix=restore))
    for one, count, fix in zip(filters, lost[1:], filter_fixes, strict=False):
        notices.append(Notice("filtered-rows", f"The filter “{one}” leaves out {counted(count, 'row')}.", fix=fix))
    if n_incomplete := sum(lost[1 + len(filters) :]):
        n_before = found.n_rows + n_unlabelled + n_incomplete
        text = f"{counted(n_incomplete, 'row')} with missing values left out, of {n_before:,}."
        notices.append(
            Notice("incomplete-rows", text, "warning", Fix("Fill instead", (("preparation.complete_rows", False),)))
        )
    if n_unlabelled:
        notices.append(
            Notice("no-target-value", f"{counted(n_unlabelled, 'row')} with no “{target}” left out.", "warning")
        )
    return notices
