"""From a dataset to candidate features, learnt from some rows and applied to any."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Notice, counted, listed
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.columns import gap_counts, varying
from eigenlens_engine.methods.selection.candidates.features import Features, Layout, magnitudes_of, taming_factors
from eigenlens_engine.prepare.preparer import Preparer, fit_and_rescale, too_sparse
from eigenlens_engine.settings.preparation import Preparation

MOST_LEVELS = 30
_REMARKS = {
    "id-like-columns": "{} of dates or of id-like labels left out: {}.",
    "sparse-categories": "{} with missing labels left out: {}.",
    "constant-categories": "{} with a single label left out: {}.",
    "pooled-levels": f"In {{}}, all but the {MOST_LEVELS} commonest labels count as one: {{}}.",
    "missing-level": "In {}, a missing label counts as a label of its own: {}.",
}


@dataclass(frozen=True, eq=False)
class Category:
    """Indicator columns for a category. The target plays no part in them, so they cannot leak it."""

    name: str
    known: Floats  # the value or code of each level, ascending; NaN, for missing, sorts last
    other: int  # the level of any other value: a pool after the known ones, or else the commonest

    @property
    def n_levels(self) -> int:
        return max(len(self.known), self.other + 1)

    @property
    def width(self) -> int:
        return 1 if self.n_levels == 2 else self.n_levels

    def levels(self, data: Dataset) -> Ints:
        values = data.values(data.column(self.name))
        places = np.minimum(np.searchsorted(self.known, values), len(self.known) - 1)
        is_known = (self.known[places] == values) | (np.isnan(self.known[places]) & np.isnan(values))
        return np.where(is_known, places, self.other)

    def indicators(self, data: Dataset) -> Floats:
        return (self.levels(data)[:, None] == np.arange(self.n_levels - self.width, self.n_levels)).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Coding:
    preparer: Preparer | None  # None if no number varies
    factors: Floats | None
    categories: tuple[Category, ...]
    notices: tuple[Notice, ...]

    def features(self, data: Dataset, progress: Progress = silent) -> Features:
        return self._joined(self.preparer.transform(data, progress) if self.preparer else None, data)

    def _joined(self, numbers: Floats | None, data: Dataset) -> Features:
        names = self.preparer.features if self.preparer else ()
        parts = [] if numbers is None else [numbers if self.factors is None else numbers * self.factors]
        parts += [category.indicators(data) for category in self.categories]
        widths = np.array([1] * len(names) + [category.width for category in self.categories])
        names += tuple(category.name for category in self.categories)
        return Features(parts[0] if len(parts) == 1 else np.hstack(parts), names, Layout(widths))


def fit_coding(data: Dataset, preparation: Preparation, progress: Progress = silent) -> tuple[Coding, Features]:
    """The coding that these rows teach, and their own features: the numbers first, then the categories."""
    labelled = [column for column in data.features if column.is_categorical]
    tallies = ((column, *np.unique(data.values(column), return_counts=True)) for column in labelled)
    categories, notices = categories_of(tallies, data.n_samples, preparation)
    numeric = data
    if labelled:
        # A category is picked or left as a whole, so it is kept from the preparer, which would split it up.
        numeric = replace(data, columns=tuple(column for column in data.features if not column.is_categorical))
    if categories and not _has_usable_number(numeric, preparation):
        if unusable := [column.name for column in numeric.features]:
            text = f"{counted(len(unusable), 'constant or incomplete column')} left out: {listed(unusable)}."
            notices += (Notice("no-usable-number", text, "warning"),)
        coding = Coding(None, None, categories, notices)
        return coding, coding.features(data)
    if labelled and not numeric.features:
        raise DataError(f"No feature can be used. {' '.join(map(str, notices))} Check the roles on the Data tab.")
    preparer, rescaled = fit_and_rescale(numeric, preparation, progress)
    numbers = preparer.assembled(rescaled, data)
    coding = Coding(preparer, taming_factors(magnitudes_of(numbers)), categories, (*preparer.notices, *notices))
    return coding, coding._joined(numbers, data)


def _has_usable_number(numeric: Dataset, preparation: Preparation) -> bool:
    if not numeric.features:
        return False
    values = numeric.matrix(numeric.features)
    return bool((varying(values) & ~too_sparse(gap_counts(values), numeric.n_samples, preparation)).any())


def categories_of(
    tallies: Iterable[tuple[Column, Floats, Ints]], n_rows: int, preparation: Preparation
) -> tuple[tuple[Category, ...], tuple[Notice, ...]]:
    """From each column's distinct values, ascending with NaN last, and their counts."""
    categories: list[Category] = []
    found: dict[str, list[str]] = {code: [] for code in _REMARKS}
    for column, known, sizes in tallies:
        n_missing = sizes[np.isnan(known)].sum(keepdims=True)
        n_labels = np.count_nonzero(~np.isnan(known))
        if too_sparse(n_missing, n_rows, preparation)[0]:
            found["sparse-categories"].append(column.name)
        elif column.kind == "date" or n_labels > max((n_rows - n_missing[0]) / 2, 2):
            found["id-like-columns"].append(column.name)
        elif n_labels < 2:
            found["constant-categories"].append(column.name)
        else:
            kept = np.sort(np.argsort(-sizes, kind="stable")[:MOST_LEVELS])
            is_pooled = len(kept) < len(known)
            categories.append(Category(column.name, known[kept], len(kept) if is_pooled else int(sizes.argmax())))
            found["pooled-levels"] += [column.name] if is_pooled else []
            found["missing-level"] += [column.name] if n_missing[0] else []
    notices = (
        Notice(code, _REMARKS[code].format(counted(len(names), "column"), listed(names)))
        for code, names in found.items()
        if names
    )
    return tuple(categories), tuple(notices)
