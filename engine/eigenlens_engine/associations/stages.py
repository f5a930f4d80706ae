"""The test of one column on the distances, and the fit of all annotations to the plane that is drawn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from eigenlens_engine.associations import permutations
from eigenlens_engine.associations.permutations import Dispersion, Partition
from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Notice, counted, listed
from eigenlens_engine.maths.distances import gower
from eigenlens_engine.maths.sampling import sample_notices, sampled_rows
from eigenlens_engine.prepare.circular import note_if_circular
from eigenlens_engine.prepare.replicates.stages import kept_together
from eigenlens_engine.stages import Run, stage
from eigenlens_engine.validate.chance import shuffles
from eigenlens_engine.validate.folds import Folds, Target

MOST_ROWS = 2000
_MOST_ANNOTATIONS = 50
_MOST_CATEGORIES = 100  # of an annotation that nobody asked to test

Scheme = Literal["rows", "whole", "within"]  # what is shuffled: rows, whole sets of replicates, or rows within the sets


@dataclass(frozen=True, eq=False)
class Measured:
    data: Dataset  # at most MOST_ROWS
    pairs: Floats  # condensed distances
    title: str  # as in "on Bray–Curtis distances"


@dataclass(frozen=True)
class Ordination:
    """What a method hands over to be tested."""

    title: str  # begins the titles of its tables
    settings: str  # the recipe's path to its `AssociationSettings`
    measured: Callable[[Run], Measured]
    plane: Callable[[Run], tuple[Dataset, Floats] | None]  # the rows as drawn; None if directions mean nothing


@dataclass(frozen=True, eq=False)
class Design:
    """A column's known values, and what chance may do with them."""

    target: Target
    rows: Ints
    sets: Ints | None  # of replicates

    @property
    def scheme(self) -> Scheme:
        if self.sets is None:
            return "rows"
        n_pairs = len(np.unique(np.column_stack([self.sets, self.target.values]), axis=0))
        return "whole" if n_pairs == len(np.unique(self.sets)) else "within"

    def shuffles(self, run: Run, count: int) -> Iterator[Ints]:
        for done, shuffle in enumerate(shuffles(self.target, Folds((), groups=self.sets), count)):
            if done % 64 == 0:
                run.progress(done / count, f"Shuffling “{self.target.name}”")
            yield shuffle


@dataclass(frozen=True, eq=False)
class ColumnTest:
    data: Dataset  # the rows that have a value
    design: Design
    location: Partition
    dispersion: Dispersion | None


@dataclass(frozen=True, eq=False)
class Fitted:
    design: Design
    fit: Partition
    direction: Floats | None  # of a number


def n_permutations(run: Run, of: Ordination) -> int:
    return int(run.read(lambda recipe: recipe.get(of.settings).permutations))


def _design(run: Run, data: Dataset, column: Column) -> Design:
    name, rows = column.name, np.flatnonzero(~np.isnan(data.values(column)))
    if column.is_categorical:
        groups = data.groups(column).present()
        target = Target(name, groups.codes[rows], tuple(groups.labels))
    else:
        target = Target(name, data.values(column)[rows])
    if len(rows) < 4 or target.values.min() == target.values.max():
        raise DataError(f"A test of “{name}” needs four rows with a value, and two different values.")
    if len(target.labels) == len(rows):
        raise DataError(f"Every row has its own “{name}”, so there are no groups to compare. Test another column.")
    sets = data.group_codes() if kept_together(run) else None
    # Whether the sets themselves differ can only be asked of their rows.
    if sets is None or (target.is_class and _is_same_grouping(sets[rows], target.values)):
        return Design(target, rows, None)
    return Design(target, rows, sets[rows])


def _is_same_grouping(sets: Ints, codes: Ints) -> bool:
    return len(np.unique(sets)) == len(np.unique(codes)) == len(np.unique(np.column_stack([sets, codes]), axis=0))


@stage
def column_test(run: Run, of: Ordination) -> ColumnTest | None:
    """None if no column is asked for, or if that is left to a target that cannot be tested."""
    from scipy.spatial.distance import squareform

    if (asked := run.read(lambda recipe: recipe.get(of.settings).test)) == "":
        return None
    measured = of.measured(run)
    if (column := measured.data.target if asked is None else measured.data.column(asked)) is None:
        return None
    try:
        design = _design(run, measured.data, column)
        squares = squareform(measured.pairs**2)[np.ix_(design.rows, design.rows)]
        if not squares.any():
            raise DataError(f"The rows that have a “{column.name}” are all alike, so there is nothing to test.")
    except DataError as error:
        if asked is not None:
            raise
        run.note(Notice("target-untested", str(error)))
        return None
    gram, target, drawn = gower(squares), design.target, design.shuffles(run, n_permutations(run, of))
    if target.is_class:
        units = design.sets if design.scheme == "whole" else None
        location, dispersion = permutations.permanova(gram, target.values, drawn, units)
    else:
        location, dispersion = permutations.permanova_of_number(gram, target.values, drawn), None
    _note_cautions(run, measured.data, column, design, location)
    return ColumnTest(measured.data.take(design.rows), design, location, dispersion)


def _note_cautions(run: Run, data: Dataset, column: Column, design: Design, found: Partition) -> None:
    name = f"“{column.name}”"
    note_if_circular(run, column.name)
    if column.role == "feature":
        text = f"{name} is one of the features that the distances are made of, so its test is circular."
        run.note(Notice("circular", text, "warning", rank="headline"))
    if n_blank := data.n_samples - len(design.rows):
        run.note(Notice("untested-rows", f"{counted(n_blank, 'row')} with no {name} left out of the test.", "warning"))
    if design.sets is None and kept_together(run):
        text = f"Each group of {name} is one set of replicates, so its p-value says only that these very sets differ."
        run.note(Notice("sets-tested", text, "warning", rank="headline"))
    if (tied := np.isclose(found.test.shuffled, found.r2, rtol=1e-5, atol=0).mean()) > 0.05:
        text = (
            f"There are too few independent samples for a small p: {tied:.0%} of the shuffles "
            f"give the same grouping as {name}."
        )
        run.note(Notice("few-arrangements", text, "warning", rank="headline"))


@stage
def fitted_annotations(run: Run, of: Ordination) -> tuple[Fitted, ...]:
    """The target and the annotations, the best fit first."""
    if not run.read(lambda recipe: recipe.get(of.settings).arrows) or not (plane := of.plane(run)):
        return ()
    data, places = plane
    columns = [column for column in data.columns if column.role in ("target", "annotation")]
    columns = [column for column in columns if column.name != kept_together(run)]
    if len(columns) > _MOST_ANNOTATIONS:
        text = f"Only the first {_MOST_ANNOTATIONS} of the {len(columns):,} annotations are fitted to the map."
        run.note(Notice("many-annotations", text))
    rows = sampled_rows(data.n_samples, MOST_ROWS)
    run.note(*sample_notices("The fit of the annotations", len(rows), data.n_samples) if columns else ())
    data, places = data.take(rows), places[rows]
    found = {column.name: _fitted(run, of, data, places, column) for column in columns[:_MOST_ANNOTATIONS]}
    if unfit := [name for name, fitted in found.items() if fitted is None]:
        text = f"{counted(len(unfit), 'annotation')} left out, as constant or of too many categories: {listed(unfit)}."
        run.note(Notice("annotations-unfit", text))
    return tuple(sorted(filter(None, found.values()), key=lambda fitted: -fitted.fit.r2))


def _fitted(run: Run, of: Ordination, data: Dataset, places: Floats, column: Column) -> Fitted | None:
    try:
        design = _design(run, data, column)
    except DataError:
        return None
    places, target = places[design.rows], design.target
    if len(target.labels) > _MOST_CATEGORIES or not np.ptp(places, axis=0).any():
        return None
    note_if_circular(run, column.name)
    drawn = design.shuffles(run, n_permutations(run, of))
    if target.is_class:
        return Fitted(design, permutations.fit_centroids(places, target.values, drawn), None)
    return Fitted(design, *permutations.fit_arrow(places, target.values, drawn))
