"""A picture rebuilt from its first components, and what that costs in error and saves in storage."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.methods.faces.stages import components_in_use, eigenfaces, gallery
from eigenlens_engine.stages import Run, stage


@dataclass(frozen=True, eq=False)
class Costs:
    """For 0, 1, 2, ... components. Errors are root mean squares over the pixels, as shares of the grey range."""

    own_errors: Floats
    gallery_errors: Floats
    storage: Floats  # the numbers in the mean, the eigenfaces and the scores, as a share of those in the pictures
    scores_storage: Floats  # the same for the scores alone


@dataclass(frozen=True, eq=False)
class Reconstruction:
    position: int  # in the gallery
    count: int
    original: Floats
    rebuilt: Floats
    error: float
    storage: float

    @property
    def residual(self) -> Floats:
        return self.original - self.rebuilt


def chosen_position(run: Run) -> int:
    """The picture that was clicked, or else the first."""
    row_id = run.read(lambda recipe: recipe.faces.query.picture)
    return 0 if row_id is None else gallery(run).position_of(row_id) or 0


@stage
def costs(run: Run) -> Costs:
    pictures, fitted, position = gallery(run), eigenfaces(run), chosen_position(run)
    model, (n_pictures, n_pixels) = fitted.model, pictures.values.shape
    own = _left_over(np.sum((pictures.values[position] - model.mean) ** 2), fitted.scores[position] ** 2)
    overall = _left_over(model.total_variance, model.explained_variance) * (n_pictures - 1) / n_pictures
    counts = np.arange(model.n_components + 1)
    storage = (n_pixels + counts * (n_pictures + n_pixels)) / (n_pictures * n_pixels)
    return Costs(np.sqrt(own / n_pixels), np.sqrt(overall / n_pixels), storage, counts / n_pixels)


def reconstruction(run: Run) -> Reconstruction:
    pictures, fitted, cost = gallery(run), eigenfaces(run), costs(run)
    count, position = components_in_use(run), chosen_position(run)
    original = pictures.images[position].astype(np.float64)
    rebuilt = fitted.model.inverse_transform(fitted.scores[[position], :count]).reshape(pictures.shape)
    return Reconstruction(position, count, original, rebuilt, cost.own_errors[count], cost.storage[count])


def walked_face(run: Run) -> Floats:
    """The mean face, or the rebuilt picture, moved along single components."""
    model = eigenfaces(run).model
    steps = np.array(run.read(lambda recipe: recipe.faces.view.walk)[: model.n_components])
    from_mean = run.read(lambda recipe: recipe.faces.view.walk_from) == "mean"
    start = model.mean if from_mean else reconstruction(run).rebuilt.ravel()
    moved = start + (steps * np.sqrt(model.explained_variance[: len(steps)])) @ model.components[: len(steps)]
    return moved.reshape(gallery(run).shape)


def _left_over(total: float, parts: Floats) -> Floats:
    return np.maximum(total - np.concatenate([[0], np.cumsum(parts)]), 0)
