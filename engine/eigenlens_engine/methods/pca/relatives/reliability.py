"""Whether the items suit factor analysis, whether the factors are enough, and how reliable each one's scale is."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.components.resampling import measured
from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.maths.factors import ChiSquared, cronbach_alpha, fit_test, sampling_adequacy, sphericity
from eigenlens_engine.methods.pca.relatives.factors import factor_fit, items, rotated_factors
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run, stage

LEAST_LOADING = 0.3
_ROWS_FOR_EACH_ITEM = 2  # with fewer, χ² is too large by chance
_KMO_WORDS = ((0.8, "good"), (0.7, "middling"), (0.6, "mediocre"), (0.5, "poor"), (0, "unacceptable"))


@dataclass(frozen=True, eq=False)
class Suitability:
    kmo: float
    item_kmo: Floats
    bartlett: ChiSquared | None


@dataclass(frozen=True, eq=False)
class Scale:
    """The items that load most on one factor."""

    items: Ints
    is_reversed: Bools
    alpha: float
    alpha_without: Floats


@stage
def suitability(run: Run) -> Suitability:
    correlations, rows, values = items(run).correlations, measured(run), chosen_features(run).values
    # Neither a filled value nor a replicate is further evidence.
    if rows.gaps is not None or rows.groups is not None:
        values = rows.unfilled()
    if rows.groups is not None:
        members = np.unique(rows.groups, return_inverse=True)[1]
        values = np.column_stack([np.bincount(members, each) for each in values.T]) / np.bincount(members)[:, None]
    least = _ROWS_FOR_EACH_ITEM * len(correlations)
    if not (test := sphericity(values, run.progress) if len(values) >= least else None):
        text = f"The χ² tests need {least} independent rows that differ. There are {len(values):,}, so none is made."
        run.note(Notice("factors-untested", text, "warning"))
    return Suitability(*sampling_adequacy(correlations), test)


@stage
def enough_factors(run: Run) -> ChiSquared | None:
    """Only for independent rows without gaps, since the test counts every value as evidence."""
    rows = measured(run)
    if suitability(run).bartlett is None or rows.groups is not None or rows.gaps is not None:
        return None
    return fit_test(chosen_features(run).values, factor_fit(run), run.progress)


@stage
def scales(run: Run) -> tuple[Scale, ...]:
    found, loadings = items(run), rotated_factors(run).loadings
    homes = np.where(np.abs(loadings).max(axis=1) >= LEAST_LOADING, np.abs(loadings).argmax(axis=1), -1)

    def scale(factor: int) -> Scale:
        members = np.flatnonzero(homes == factor)
        signs = np.sign(loadings[members, factor])
        spreads = signs * found.spreads[members]
        covariances = found.correlations[np.ix_(members, members)] * np.outer(spreads, spreads)
        without = [cronbach_alpha(np.delete(np.delete(covariances, at, 0), at, 1)) for at in range(len(members))]
        return Scale(members, signs < 0, cronbach_alpha(covariances), np.array(without))

    return tuple(map(scale, range(loadings.shape[1])))


def in_words(test: ChiSquared) -> str:
    return f"χ²({test.freedom}) = {test.value:,.1f}, p {'< 0.001' if test.p < 0.001 else f'= {test.p:.3f}'}"


def suitability_sentence(run: Run) -> str:
    found = suitability(run)
    sentence = f"KMO is {found.kmo:.2f}, which is {next(word for low, word in _KMO_WORDS if found.kmo >= low)}."
    if test := found.bartlett:
        verdict = "The items are correlated" if test.p < 0.05 else "The items may not be correlated at all"
        sentence += f" {verdict} (Bartlett's test: {in_words(test)})."
    return sentence


def reliability_sentence(run: Run) -> str:
    parts, alphas = [suitability_sentence(run)], [one.alpha for one in scales(run) if len(one.items) > 1]
    if alphas:
        span = " to ".join(dict.fromkeys(f"{alpha:.2f}" for alpha in (min(alphas), max(alphas))))
        n_reversed = sum(int(one.is_reversed.sum()) for one in scales(run))
        parts.append(f"Cronbach's α is {span}, with {counted(n_reversed, 'item')} reversed.")
    if test := enough_factors(run):
        verdict = "Some correlation is left beyond" if test.p < 0.05 else "No correlation is found beyond"
        parts.append(f"{verdict} {counted(len(scales(run)), 'factor')} ({in_words(test)}).")
    return " ".join(parts)
