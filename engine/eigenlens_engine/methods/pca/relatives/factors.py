"""Factor analysis of the prepared features: how many factors, their fit, and their rotation."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from eigenlens_engine.components.parallel import ParallelAnalysis, parallel_analysis
from eigenlens_engine.components.resampling import measured
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError, LimitError
from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.figures.meaning import Reading
from eigenlens_engine.maths import rotation
from eigenlens_engine.maths.factors import LEAST_UNIQUENESS, SINGULAR, FactorFit, fit_factors, most_factors
from eigenlens_engine.maths.moments import moments_of
from eigenlens_engine.maths.pca import fit_pca
from eigenlens_engine.methods.pca.relatives.solution import Solution, asked_count
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.preparer import Preparer
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.settings.pca import choosing
from eigenlens_engine.stages import Run, stage

MOST_ITEMS = 500
MOST_FACTORS = 30
_ROTATIONS = {
    "varimax": rotation.varimax,
    "promax": rotation.promax,
    "oblimin": rotation.oblimin,
    "none": rotation.unrotated,
}
_USE_PCA = Fix("Use PCA", choosing("pca"))


@dataclass(frozen=True, eq=False)
class Items:
    means: Floats
    spreads: Floats
    correlations: Floats
    eigenvalues: Floats

    @property
    def most_factors(self) -> int:
        return min(most_factors(len(self.means)), MOST_FACTORS)


@stage
def items(run: Run) -> Items:
    given = chosen_features(run)
    n_rows, size = given.values.shape
    codings = prepared(run).preparer.only(given.features).one_hot
    if unordered := [coding.column for coding in codings if len(coding.levels) > 1]:
        raise DataError(
            f"Factor analysis needs numbers or ordered answers, and these hold categories: {listed(unordered)}. "
            "FAMD takes both.",
            Fix("Use FAMD", choosing("famd")),
        )
    if size > MOST_ITEMS:
        raise LimitError(f"Factor analysis takes up to {MOST_ITEMS} features, and there are {size:,}.", _USE_PCA)
    if size < 3:
        raise DataError(f"Factor analysis needs at least three features that vary, not {size}.", _USE_PCA)
    if n_rows <= size:
        raise DataError(
            f"The correlation matrix is singular: factor analysis needs more rows than features, and there are "
            f"{n_rows:,} rows of {size} features. PCA has no such need.",
            _USE_PCA,
        )
    moments = moments_of(given.values)
    lengths = np.sqrt(np.diag(moments.scatter))
    correlations = moments.scatter / lengths / lengths[:, None]
    eigenvalues, vectors = np.linalg.eigh(correlations)
    if eigenvalues[0] < SINGULAR:
        weights = np.linalg.norm(vectors[:, eigenvalues < SINGULAR], axis=1)
        names = [given.features[at] for at in np.flatnonzero(weights > 1e-3)]
        last = names[-1]
        raise DataError(
            f"The correlation matrix is singular: among {listed(names, 8)}, one follows exactly from the others, as a "
            "total or a copy does. Leave one of them out.",
            Fix(f"Leave out “{last}”", roles=((last, "annotation"),)) if last in given.data.by_name else None,
        )
    return Items(moments.mean, lengths / np.sqrt(n_rows - 1), correlations, eigenvalues[::-1])


@stage
def factor_advice(run: Run) -> ParallelAnalysis:
    components = fit_pca(chosen_features(run).values, len(items(run).means), "standard", run.progress)
    return parallel_analysis(measured(run), components, run.progress)


def factor_count(run: Run) -> int:
    most = items(run).most_factors
    if asked := asked_count(run, most, "factor"):
        return asked
    if not (advised := factor_advice(run).count):
        text = "No factor stands above what unrelated columns give by chance; one is fitted, to have any."
        run.note(Notice("no-factor", text, "warning", rank="headline"))
    return min(max(advised, 1), most)


@stage
def _fit(run: Run, count: int) -> FactorFit:
    fit, features = fit_factors(items(run).correlations, count, run.progress), chosen_features(run).features
    fewer = Fix(f"Try {counted(count - 1, 'factor')}", (("pca.n_components", count - 1),)) if count > 1 else None
    if np.linalg.norm(fit.loadings, axis=0).min() < 1e-4:
        raise DataError(f"The features share too little for {counted(count, 'factor')}.", fewer or _USE_PCA)
    if stuck := [features[at] for at in np.flatnonzero(fit.uniquenesses < LEAST_UNIQUENESS * 1.01)]:
        text = (
            f"Heywood case: the factors claim all the variance of {listed(stuck)}, so the solution is doubtful. "
            "The usual causes are too many factors, too few rows, or two features that are nearly the same."
        )
        run.note(Notice("heywood", text, "warning", fewer, "headline"))
    if not fit.has_converged:
        run.note(Notice("factors-unsettled", "The fit did not converge.", "warning", fewer, "headline"))
    return fit


def factor_fit(run: Run) -> FactorFit:
    return _fit(run, factor_count(run))


@stage
def rotated_factors(run: Run) -> rotation.Rotated:
    turned = _ROTATIONS[run.read(lambda recipe: recipe.pca.rotation)](factor_fit(run).loadings, run.progress)
    # A factor points the way of most of its items, so that the few are the reversed ones.
    signs = np.where(turned.loadings.sum(axis=0) < -1e-6, -1, 1)
    return replace(turned, loadings=turned.loadings * signs, rotation=turned.rotation * signs)


def is_oblique(run: Run) -> bool:
    return run.read(lambda recipe: recipe.pca.rotation in ("promax", "oblimin")) and factor_count(run) > 1


def factors_solution(run: Run) -> Solution:
    given, found, turned = chosen_features(run), items(run), rotated_factors(run)
    size, count = turned.loadings.shape
    # Thurstone's scores: each factor regressed on the items.
    weights = np.linalg.solve(found.correlations, turned.structure) / found.spreads[:, None]
    reading = Reading(
        given.features,
        component_names(count, "Factor "),
        turned.variances / size,
        count,
        turned.loadings,
        turned.structure,
        100 * turned.loadings**2 / (turned.loadings**2).sum(axis=0),
        noun="Factor",
        loading_kind="pattern" if is_oblique(run) else "correlations with the factors",
    )
    return Solution(
        given.data,
        frozenset(given.features),
        reading,
        found.eigenvalues,
        (given.values - found.means) @ weights,
        turned.loadings,
        np.zeros(size, dtype=bool),
        partial(_placed, prepared(run).preparer.only(given.features), found.means, weights),
    )


def _placed(preparer: Preparer, means: Floats, weights: Floats, data: Dataset) -> Floats:
    return (preparer.transform(data) - means) @ weights
