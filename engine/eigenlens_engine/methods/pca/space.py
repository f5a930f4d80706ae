"""Several axes at once, components or features, and their projection onto a screen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.names import feature_title
from eigenlens_engine.core.notices import Fix
from eigenlens_engine.methods.pca.meaning.reading import read_plane, shown_axes, shown_scores
from eigenlens_engine.methods.pca.stages import fitted_rank, shown_component
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run, stage


@dataclass(frozen=True, eq=False)
class Space:
    titles: list[str]
    values: Floats  # rows by axes
    is_isotropic: bool  # whether a length means the same along every axis

    @cached_property
    def limits(self) -> Floats:
        """The least value of each axis, then the greatest."""
        return np.array([[column.min(), column.max()] for column in self.values.T]).T

    @property
    def half_sides(self) -> Floats:
        """Of a box that keeps the cloud's true shape, or of a cube where the axes do not compare."""
        spans = np.ptp(self.limits, axis=0)
        return spans / spans.max() if self.is_isotropic and spans.any() else np.ones(len(spans))

    def in_unit_box(self, rows: Ints) -> Floats:
        """These rows, with each axis running from -1 to 1."""
        reach = np.ptp(self.limits, axis=0) / 2
        return (self.values[rows] - self.limits.mean(axis=0)) / np.where(reach > 0, reach, 1)


@stage
def pairs_space(run: Run) -> Space:
    count = run.read(lambda recipe: recipe.pca_view.space.count)
    if _shows_features(run):
        return _of_features(run, count, 2)
    return _of_components(run, tuple(range(min(count, fitted_rank(run), len(shown_axes(run).names)))), 2)


@stage
def three_axes(run: Run) -> Space:
    if _shows_features(run):
        return _of_features(run, 3, 3)
    count, z = len(shown_axes(run).names), shown_component(run, run.read(lambda recipe: recipe.pca_view.space.z))
    return _of_components(run, (*read_plane(run), min(z, count - 1))[:count], 3)


def _shows_features(run: Run) -> bool:
    return run.read(lambda recipe: recipe.pca_view.space.axes == "features")


def _of_components(run: Run, which: tuple[int, ...], least: int) -> Space:
    if len(which) < least <= fitted_rank(run):
        text = f"This view needs {least} components, and varimax turns only the {len(which)} that are kept."
        raise DataError(text, Fix(f"Keep {least}", (("pca.n_components", least),)))
    if len(which) < least:
        raise DataError(f"This view needs {least} components, and the fit has {len(which)}. See “Two axes”.")
    return Space([shown_axes(run).title(place) for place in which], shown_scores(run, which), True)


def _of_features(run: Run, count: int, least: int) -> Space:
    """The chosen features, and the table's first ones in the places that are left."""
    given = chosen_features(run)
    if len(given.features) < least:
        raise DataError(f"This view needs {least} features, and the data has {len(given.features)}.")
    chosen = run.read(
        lambda recipe: (
            recipe.pca_view.space.x_feature,
            recipe.pca_view.space.y_feature,
            recipe.pca_view.space.z_feature,
        )
    )
    others = (name for name in given.features if name not in chosen[:count])
    names = [name if name in given.features else next(others, "") for name in (*chosen, *[""] * count)[:count]]
    places = [given.features.index(name) for name in names if name]
    return Space([feature_title(given.features[at], given.units[at]) for at in places], given.values[:, places], False)


def on_screen(points: Floats, turn: float, tilt: float) -> Floats:
    """Rows of x, y, z as across, up and towards the viewer. z stays upright; the angles are in radians."""
    across = np.array([np.cos(turn), -np.sin(turn), 0])
    away, upright = np.array([np.sin(turn), np.cos(turn), 0]), np.array([0, 0, 1])
    up, towards = np.cos(tilt) * upright + np.sin(tilt) * away, np.sin(tilt) * upright - np.cos(tilt) * away
    return points @ np.column_stack([across, up, towards])
