"""The scores, and the components that are kept or shown."""

from eigenlens_engine.components import pca_fit, pca_kept
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run, stage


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
