"""Columns that took no part in the fit, laid over it: where they point, and which component goes with each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from eigenlens_engine.components import pca_fit
from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset, Groups
from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.notices import Notice, counted, listed
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.maths.moments import centred_chunks
from eigenlens_engine.maths.pca import PcaModel
from eigenlens_engine.maths.sampling import sampled_rows
from eigenlens_engine.methods.pca.relatives.stages import supplementary_columns
from eigenlens_engine.methods.pca.shares import share
from eigenlens_engine.methods.pca.stages import fitted_data, fitted_rank, fitted_scores, is_pca
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.circular import note_if_circular
from eigenlens_engine.prepare.replicates.stages import kept_together
from eigenlens_engine.stages import Run, stage

_MOST_COMPONENTS = 10
_MOST_CATEGORIES = 100
_MOST_DATE_BATCHES = 12
_MOST_GROUPED_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Categories:
    """Each array is categories by components."""

    labels: tuple[str, ...]
    counts: Ints
    centres: Floats
    cos2: Floats
    v_test: Floats  # a centre's distance from 0, in standard errors of a random group of its size


@dataclass(frozen=True, eq=False)
class Supplement:
    """One column against each of the components."""

    name: str
    explained: Floats  # the share of the component's variance that goes with the column: r², or η² for categories
    p_value: Floats
    correlation: Floats | None = None  # of a number, or of the order of dates
    categories: Categories | None = None


@stage
def supplements(run: Run, which: tuple[int, ...]) -> tuple[Supplement, ...]:
    """The target and the annotations, against the components at these positions."""
    data, scores = fitted_data(run), fitted_scores(run, which) * (np.array(which) < fitted_rank(run))
    found, unfit, replicates = [], [], data.group_codes() if kept_together(run) else None
    described = [column for column in data.columns if column.role in ("target", "annotation")]
    for column in described if is_pca(run) else supplementary_columns(run):
        run.progress(None, "Relating the annotations")
        values = data.values(column)
        related: Supplement | None
        if groups := _batches(data, column):
            centres = _centres(chosen_features(run).values, pca_fit(run), groups, run.progress) if is_pca(run) else None
            related = _of_categories(column.name, groups, scores, centres)
        elif column.kind not in ("number", "date") or not (related := _of_number(column.name, values, scores)):
            unfit.append(column.name)
            continue
        # Whether the groups themselves differ can only be asked of their rows.
        if replicates is not None and column.name != kept_together(run):
            related = _by_replicates(related, values, scores, replicates)
        note_if_circular(run, column.name)
        found.append(related)
    if unfit:
        text = f"{counted(len(unfit), 'annotation')} left out, as constant or of too many categories: {listed(unfit)}."
        run.note(Notice("annotations-unfit", text))
    return tuple(found)


def annotations(run: Run) -> tuple[Supplement, ...]:
    """Against the first components, kept or not: a batch effect often hides just past the cut."""
    return supplements(run, tuple(range(min(fitted_rank(run), _MOST_COMPONENTS))))


def _batches(data: Dataset, column: Column) -> Groups | None:
    """A column's groups, where it has a useful number of them. A few dates are batches; many are a time line."""
    if not column.is_categorical:
        return None
    groups = data.groups(column).present()
    n_known = int(np.count_nonzero(groups.codes >= 0))
    most = min(_MOST_DATE_BATCHES, n_known // 2) if column.kind == "date" else min(_MOST_CATEGORIES, n_known - 1)
    return groups if 2 <= len(groups.labels) <= most else None


def _of_number(name: str, values: Floats, scores: Floats) -> Supplement | None:
    known = ~np.isnan(values)
    values, scores = values[known], scores[known]
    if len(values) < 3 or values.min() == values.max():
        return None
    values = values / np.abs(values).max()
    values, scores = values - values.mean(), scores - scores.mean(axis=0)
    correlation = np.clip(share(values @ scores, np.linalg.norm(values) * np.linalg.norm(scores, axis=0)), -1, 1)
    return Supplement(name, correlation**2, _p_value(correlation**2, 1, len(values)), correlation=correlation)


def _of_categories(name: str, groups: Groups, scores: Floats, full_centres: Floats | None) -> Supplement:
    n_rows, middle, spread = len(scores), scores.mean(axis=0), scores.std(axis=0)
    codes, scores = groups.codes[groups.codes >= 0], scores[groups.codes >= 0]
    counts = np.bincount(codes)
    centres = np.column_stack([np.bincount(codes, column) for column in scores.T]) / counts[:, None]
    explained = np.minimum(share(counts @ (centres - scores.mean(axis=0)) ** 2, scores.var(axis=0) * len(codes)), 1)
    cos2 = np.full(centres.shape, np.nan)
    if full_centres is not None:
        cos2 = np.minimum(share(centres**2, (full_centres**2).sum(axis=1, keepdims=True)), 1)
    v_test = share(centres - middle, np.sqrt((n_rows - counts) / (n_rows - 1) / counts)[:, None] * spread)
    categories = Categories(tuple(groups.labels), counts, centres, cos2, v_test)
    return Supplement(name, explained, _p_value(explained, len(counts) - 1, len(codes)), categories=categories)


def _by_replicates(found: Supplement, values: Floats, scores: Floats, replicates: Ints) -> Supplement:
    """Tested again among the groups' means or, if the column varies more within groups, within them."""
    rows = np.flatnonzero(~np.isnan(values))
    rows = rows[sampled_rows(len(rows), _MOST_GROUPED_ROWS)]
    values, members = values[rows, None], np.unique(replicates[rows], return_inverse=True)[1]
    design = values == np.unique(values) if found.categories else values / (np.abs(values).max() or 1)
    both, sizes, width = np.hstack([design, scores[rows]]), np.bincount(members), design.shape[1]
    means = np.column_stack([np.bincount(members, column) for column in both.T]) / sizes[:, None]
    within = both - means[members]
    is_between = within[:, :width].var(axis=0).sum() < design.var(axis=0).sum() / 2
    both, n_free = (means - means.mean(axis=0), len(sizes) - 1) if is_between else (within, len(rows) - len(sizes))
    slopes, _, rank, _ = np.linalg.lstsq(both[:, :width], both[:, width:], rcond=1e-9)
    explained = np.minimum(share((both[:, :width] @ slopes).var(axis=0), both[:, width:].var(axis=0)), 1)
    p_value = _p_value(explained, int(rank), n_free + 1) if 0 < rank < n_free else np.ones_like(explained)
    if (categories := found.categories) and is_between:
        categories = replace(categories, v_test=categories.v_test * np.sqrt(len(rows) / (sizes @ sizes)))
    return replace(found, p_value=p_value, categories=categories)


def _centres(values: Floats, fit: PcaModel, groups: Groups, progress: Progress) -> Floats:
    """Each group's mean row, centred and scaled."""
    codes = np.arange(len(groups.labels))[:, None]
    sums = np.zeros((len(codes), values.shape[1]))
    for rows, chunk in centred_chunks(values, fit.mean, progress, "Relating the annotations"):
        sums += (groups.codes[rows] == codes).astype(np.float64) @ chunk
    return sums / fit.divisor / np.bincount(groups.codes[groups.codes >= 0])[:, None]


def _p_value(explained: Floats, freedom: int, n_rows: int) -> Floats:
    """Of the F test, through the beta distribution of R², which also copes with an R² of 1."""
    from scipy.special import betainc

    return np.asarray(betainc((n_rows - freedom - 1) / 2, freedom / 2, 1 - explained))


def association_sentence(found: tuple[Supplement, ...], names: Sequence[str] = ()) -> str:
    """`found` must be for the first components, in order."""
    n_tests = sum(len(supplement.p_value) for supplement in found)
    links, names = [], names or component_names(_MOST_COMPONENTS)
    for supplement in sorted(found, key=lambda supplement: -supplement.explained.max()):
        best = int(np.argmax(supplement.explained))
        if supplement.p_value[best] < 0.05 / n_tests:
            links.append(f"“{supplement.name}” accounts for {supplement.explained[best]:.0%} of {names[best]}")
    return f"{'; '.join(links[:3])}." if links else "No annotation goes with any of these components beyond chance."
