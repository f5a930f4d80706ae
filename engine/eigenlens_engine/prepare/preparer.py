"""Preparation that is learnt from some rows and can be applied to others."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.maths.columns import column_means, gap_counts, means_and_deviations, varying
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.filling import MOST_DONORS, Filler, fit_filler
from eigenlens_engine.prepare.one_hot import OneHot, fit_one_hot
from eigenlens_engine.prepare.rescaling import Rescaler, fit_rescaler
from eigenlens_engine.settings.preparation import Preparation

ROUNDING = 1e-12  # a normalised column that varies by less than this share of its size is constant


@dataclass(frozen=True, eq=False)
class Preparer:
    """Plain data only, so that it can be saved with a model. Numeric features come first, then the 0/1 columns."""

    features: tuple[str, ...]
    units: tuple[str, ...]
    inputs: tuple[str, ...]  # the numeric columns that are read: filling and normalising may need more than are kept
    filler: Filler
    rescaler: Rescaler
    kept: Ints  # the inputs that become features
    one_hot: tuple[OneHot, ...]
    notices: tuple[Notice, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        """All that a table must have."""
        return (*self.inputs, *(coding.column for coding in self.one_hot))

    @property
    def origins(self) -> tuple[str, ...]:
        """For each feature, the name of the column that it comes from."""
        return (*self.features[: len(self.kept)], *(coding.column for coding in self.one_hot for _ in coding.levels))

    @property
    def indicators(self) -> Bools:
        """Which features are 0/1 columns that stand for a category."""
        return np.arange(len(self.features)) >= len(self.kept)

    def transform(self, data: Dataset, progress: Progress = silent) -> Floats:
        """One finite row for each row of `data`, whose columns are matched by name. Never write to it."""
        values = data.matrix(self._input_columns(data))
        if np.isnan(column_means(values)).any():
            values = self.filler.filled(values, progress)
        return self.assembled(self.rescaler.rescaled(values, progress), data)

    def apply(self, data: Dataset, progress: Progress = silent) -> Block:
        return Block(data, self.transform(data, progress), self.features, self.units)

    def assembled(self, rescaled: Floats, data: Dataset) -> Floats:
        values = rescaled if len(self.kept) == len(self.inputs) else rescaled[:, self.kept]
        return np.hstack([values, *(coding.coded(data) for coding in self.one_hot)]) if self.one_hot else values

    def _input_columns(self, data: Dataset) -> list[Column]:
        known = data.by_name
        if absent := [name for name in self.columns if name not in known]:
            raise DataError(f"{data.name} lacks {counted(len(absent), 'column')} of the fit: {listed(absent)}.")
        columns = [known[name] for name in self.inputs]
        if texts := [column.name for column in columns if column.kind != "number"]:
            raise DataError(f"{data.name} holds text where the fit had numbers: {listed(texts)}.")
        return columns


def prepare(rows: Rows[Dataset], settings: Preparation, progress: Progress = silent) -> tuple[Preparer, Rows[Block]]:
    preparer, rescaled = fit_and_rescale(rows.sample, settings, progress)
    sample = Block(rows.sample, preparer.assembled(rescaled, rows.sample), preparer.features, preparer.units)
    return preparer, rows.map(preparer.apply, sample)


def fit_preparer(data: Dataset, settings: Preparation, progress: Progress = silent) -> Preparer:
    """Learn the preparation from these rows alone. Validation calls it with each fold's training rows."""
    return fit_and_rescale(data, settings, progress)[0]


def fit_and_rescale(data: Dataset, settings: Preparation, progress: Progress = silent) -> tuple[Preparer, Floats]:
    """The preparer, and its inputs as it filled and rescaled them on the way."""
    if data.n_samples < 2:
        raise DataError(f"At least two rows are needed, and {data.name} has {data.n_samples}.")
    progress(None, "Preparing the table")
    columns = [column for column in data.features if column.kind == "number" and not column.coded]
    categories = [c for c in data.features if c.is_categorical] if len(columns) < len(data.features) else []
    values = data.matrix(columns)
    means = column_means(values)
    gaps = gap_counts(values) if np.isnan(means).any() else np.zeros(len(columns), dtype=np.int64)
    category_gaps = np.array([np.isnan(data.values(column)).sum() for column in categories], dtype=np.int64)
    sparse = too_sparse(np.concatenate([gaps, category_gaps]), data.n_samples, settings)
    notices = sparse_notices([column.name for column in compress(columns + categories, sparse.tolist())], settings)
    categories = list(compress(categories, ~sparse[len(columns) :]))
    usable = ~sparse[: len(columns)]
    constant: list[str] = []
    # A constant column still counts in its row's sum or mean.
    if settings.normalisation == "none":
        varies = varying(values)
        constant = [columns[place].name for place in np.flatnonzero(usable & ~varies)]
        usable &= varies
    if not usable.all():
        columns = list(compress(columns, usable.tolist()))
        values, means, gaps = values[:, usable], means[usable], gaps[usable]
    names = tuple(column.name for column in columns)

    filler, rescaler, kept = Filler(means), Rescaler(), np.arange(len(names))
    if names:
        filler = fit_filler(values, means, settings, progress)
        if gaps.any():
            values = filler.filled(values, progress)
            notices.append(fill_notice(names, gaps, data.n_samples, settings))
        rescaler, rescaling_notices = fit_rescaler(values, names, settings, progress)
        notices += rescaling_notices
        values = rescaler.rescaled(values, progress)
        varies = varying(values, 0 if settings.normalisation == "none" else ROUNDING)
        constant += [names[place] for place in np.flatnonzero(~varies)]
        kept = np.flatnonzero(varies)
    one_hot, single_level, coding_notices = fit_one_hot(data, categories, settings)
    if constant := constant + single_level:
        text = f"{counted(len(constant), 'constant column')} left out: {listed(constant)}."
        notices.append(Notice("constant-columns", text))
    notices += coding_notices
    if not len(kept) and not one_hot:
        raise nothing_left(data, notices)
    if 0 < settings.most_variable < len(kept):
        text = f"Kept the {settings.most_variable:,} most variable of {counted(len(kept), 'numeric feature')}."
        notices.append(Notice("most-variable", text, fix=Fix("Keep all", (("preparation.most_variable", 0),))))
        deviations = means_and_deviations(values)[1][kept]
        kept = np.sort(kept[np.argsort(-deviations, kind="stable")[: settings.most_variable]])

    dummies = [name for coding in one_hot for name in coding.names]
    chosen = [columns[place] for place in kept.tolist()]
    features = (*(column.name for column in chosen), *dummies)
    units = (*(column.unit and rescaler.unit(column.unit) for column in chosen), *[""] * len(dummies))
    return Preparer(features, units, names, filler, rescaler, kept, one_hot, tuple(notices)), values


def too_sparse(gaps: Ints, n_rows: int, settings: Preparation) -> Bools:
    """Which columns, with these counts of missing values, are left out."""
    percent = 0 if settings.missing == "drop-columns" else settings.most_missing_percent
    return (gaps == n_rows) | (gaps * 100 > percent * n_rows)


def sparse_notices(names: list[str], settings: Preparation) -> list[Notice]:
    if not names:
        return []
    if settings.missing == "drop-columns" or not settings.most_missing_percent:
        fault = "with missing values"
    elif settings.most_missing_percent < 100:
        fault = f"with over {settings.most_missing_percent}% missing"
    else:
        fault = "with no values"
    return [Notice("missing-columns", f"{counted(len(names), 'column')} {fault} left out: {listed(names)}.", "warning")]


def fill_notice(names: tuple[str, ...], gaps: Ints, n_rows: int, settings: Preparation) -> Notice:
    among = f" among {MOST_DONORS:,} sampled" if n_rows > MOST_DONORS else ""
    how = {
        "median": "with the column's median",
        "half-minimum": "with half the column's smallest positive value (its minimum, if that is negative)",
        "neighbours": f"from the {counted(settings.fill_neighbours, 'nearest row')}{among}",
        "pca": f"by iterative PCA with up to {counted(settings.fill_components, 'component')}",
    }.get(settings.missing, "with the column's mean")
    worst = [names[place] for place in np.argsort(-gaps, kind="stable")[: np.count_nonzero(gaps)].tolist()]
    share = gaps.sum() / (n_rows * len(names))
    size = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
    text = f"{counted(int(gaps.sum()), 'missing value')} ({size}) filled {how}, in {listed(worst, 3)}."
    return Notice("missing-filled", text, "warning")


def nothing_left(data: Dataset, notices: list[Notice]) -> DataError:
    if not data.features:
        return DataError(f"{data.name} has no feature. Give some columns that role on the Data tab, or use --feature.")
    causes = " ".join(notice.text for notice in notices if notice.code != "missing-filled")
    return DataError(f"No feature that varies is left. {causes} Check the roles and the preparation on the Data tab.")
