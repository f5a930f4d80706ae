"""The stages of PCA: one fit, which every choice of how many components to keep only slices."""

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.maths.pca import PcaModel, fit_pca
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.sources.loading import is_streamed
from eigenlens_engine.stages import Run, stage

_FIRST_DEPTH = 50


def _depth(recipe: Recipe, most: int) -> int:
    """How many components to fit. It doubles, so that raising the count seldom means a new fit."""
    if recipe.pca.n_components == "all":
        return most
    depth, view = _FIRST_DEPTH, recipe.pca_view
    while depth < max(recipe.pca.n_components or 0, view.x, view.y, view.space.z, view.meaning.component):
        depth *= 2
    return min(depth, most)


@stage
def pca_fit(run: Run) -> PcaModel:
    """More components than are kept, for the scree plot and for the axes that the user may pick."""
    values = chosen_features(run).values
    most = min(len(values) - 1, values.shape[1])
    count = run.read(lambda recipe: _depth(recipe, most))
    scale = run.read(lambda recipe: recipe.pca.scale)
    units = list(dict.fromkeys(filter(None, chosen_features(run).units)))
    if len(units) > 1 and scale in ("none", "pareto"):
        text = (
            f"Columns in different units ({listed(units)}) are mixed without standardising, "
            "so the components depend on which units were chosen."
        )
        run.note(Notice("mixed-units", text, "warning", Fix("Standardise", (("pca.scale", "standard"),))))
    if is_streamed(run):
        from eigenlens_engine.methods.pca.streamed import whole_pca

        return whole_pca(run, count, scale)
    return fit_pca(values, count, scale, run.progress)


def count_reaching(fit: PcaModel, target: float) -> int:
    """The fewest components that carry this share of the variance, among those whose variance is known."""
    shares = np.cumsum(fit.spectrum) / fit.total_variance
    return min(int(np.searchsorted(shares, target - 1e-12)) + 1, len(shares))


@stage
def pca_kept(run: Run) -> PcaModel:
    """The components that are kept."""
    fit = pca_fit(run)
    asked = run.read(lambda recipe: recipe.pca.n_components)
    if asked == "all":
        return fit
    if asked is None:
        target = run.read(lambda recipe: recipe.pca.variance_target)
        kept = fit.first(max(count_reaching(fit, target), 2))
        if kept.n_components < kept.most_components and kept.explained_variance_ratio.sum() < target - 1e-12:
            text = f"The first {kept.n_components} components fall short of {target:.0%}. Choose a number to keep more."
            run.note(Notice("target-not-reached", text))
        return kept
    if asked < 1:
        raise SettingsError(f"Keep at least one component, not {asked}.")
    if asked > fit.most_components:
        text = f"This data has only {counted(fit.most_components, 'component')}; {asked:,} were asked for."
        run.note(Notice("fewer-components", text))
    return fit.first(asked)


@stage
def pca_scores(run: Run, which: tuple[int, ...]) -> Floats:
    """Every row's scores on the fitted components at these positions."""
    return pca_fit(run).transform(chosen_features(run).values, list(which), run.progress)


def kept_positions(run: Run) -> tuple[int, ...]:
    return tuple(range(pca_kept(run).n_components))


def kept_scores(run: Run) -> Floats:
    return pca_scores(run, kept_positions(run))


def shown_component(run: Run, number: int) -> int:
    """The position of the component that a view asks for by number, or of the last one that there is."""
    return min(max(number, 1), pca_fit(run).n_components) - 1


def shown_plane(run: Run) -> tuple[int, int]:
    x, y = run.read(lambda recipe: (recipe.pca_view.x, recipe.pca_view.y))
    return shown_component(run, x), shown_component(run, y)


def map_axes(run: Run) -> tuple[int, ...]:
    return shown_plane(run)[: pca_fit(run).n_components]
