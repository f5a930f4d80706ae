"""The components as they are read: as they were fitted, or after varimax."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.components import pca_fit, pca_kept
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.notices import listed
from eigenlens_engine.figures.meaning import Reading
from eigenlens_engine.figures.spectrum import band_tops, leaders
from eigenlens_engine.methods.pca.meaning.quality import feature_contributions, feature_correlations
from eigenlens_engine.methods.pca.meaning.supplementary import supplements
from eigenlens_engine.methods.pca.meaning.varimax import rotated, rotated_scores
from eigenlens_engine.methods.pca.relatives.sentences import dimension_sentence
from eigenlens_engine.methods.pca.relatives.stages import solution
from eigenlens_engine.methods.pca.shares import share
from eigenlens_engine.methods.pca.stages import fitted_scores, is_pca, shown_component, shown_plane
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run, stage

_LEAST_TELLING_CORRELATION = 0.3


def is_rotated(run: Run) -> bool:
    """One kept component cannot be turned, and the plots then keep their second axis."""
    return is_pca(run) and run.read(lambda recipe: recipe.pca_view.meaning.varimax) and len(rotated(run).rotation) > 1


def reading(run: Run) -> Reading:
    found = shown_axes(run)
    return replace(found, n_kept=pca_kept(run).n_components) if is_pca(run) and not is_rotated(run) else found


@stage
def shown_axes(run: Run) -> Reading:
    """The `reading` for plots that need not wait for the test of how many components to keep."""
    if not is_pca(run):
        return solution(run).reading
    fit, features = pca_fit(run), chosen_features(run).features
    if not is_rotated(run):
        names, measures = component_names(fit.n_components), (feature_correlations(fit), feature_contributions(fit))
        return Reading(features, names, fit.explained_variance_ratio, fit.n_components, fit.components.T, *measures)
    turned = rotated(run)
    count = len(turned.rotation)
    return Reading(
        features,
        component_names(count, "RC"),
        turned.variances / fit.total_variance,
        count,
        turned.loadings,
        feature_correlations(fit.first(count)) @ turned.rotation,
        100 * share(turned.loadings**2, turned.variances),
        turned.rotation,
        loading_kind="rotated eigenvectors × √variance",
    )


def read_plane(run: Run) -> tuple[int, int]:
    """The positions on the two axes. Only the kept components are rotated, so there may be fewer to choose from."""
    last = len(shown_axes(run).names) - 1
    x, y = shown_plane(run)
    return min(x, last), min(y, last)


def read_axes(run: Run) -> tuple[int, ...]:
    return read_plane(run)[: len(shown_axes(run).names)]


def shown_scores(run: Run, which: tuple[int, ...]) -> Floats:
    return rotated_scores(run)[:, which] if is_rotated(run) else fitted_scores(run, which)


def read_component(run: Run) -> int:
    asked = shown_component(run, run.read(lambda recipe: recipe.pca_view.meaning.component))
    return min(asked, len(reading(run).names) - 1)


def supplementary_correlations(run: Run) -> dict[str, Floats]:
    """Each numeric target or annotation against the two components of `read_plane`."""
    rotation, plane = reading(run).rotation, read_plane(run)
    which = plane if rotation is None else tuple(range(len(rotation)))
    found = {one.name: one.correlation for one in supplements(run, which) if one.correlation is not None}
    return found if rotation is None else {name: both @ rotation[:, plane] for name, both in found.items()}


def _trends(run: Run) -> dict[str, list[str]]:
    correlations = reading(run).correlations[:, read_component(run)]
    least = max(_LEAST_TELLING_CORRELATION, 0.6 * np.abs(correlations).max())
    signs = {"rises": correlations, "falls": -correlations}
    return {verb: [name for name, _ in leaders(run, signed.clip(0), least)] for verb, signed in signs.items()}


def named_features(run: Run) -> dict[str, int]:
    """The features or bands that `meaning_sentence` names, each with the position of its strongest feature."""
    if not is_pca(run):
        return {}
    found, names = reading(run), [name for names in _trends(run).values() for name in names]
    return band_tops(found.features, np.abs(found.correlations[:, read_component(run)]), names)


def meaning_sentence(run: Run) -> str:
    found, place = reading(run), read_component(run)
    if not is_pca(run):
        return dimension_sentence(run, place)
    trends = [f"{verb} with {listed(names)}" for verb, names in _trends(run).items() if names]
    return f"{found.title(place)} {', and '.join(trends) or 'follows no single feature closely'}."
