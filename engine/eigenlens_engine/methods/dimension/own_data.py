"""The stages that ask how many dimensions the open data has, and what is kept in fewer."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.maths.pca import fit_pca
from eigenlens_engine.methods.dimension.intrinsic import FEWEST_POINTS, IntrinsicDimension, intrinsic_dimension
from eigenlens_engine.methods.dimension.points import (
    Points,
    checked,
    log_steps,
    sampled_points,
    seeded,
    squared_distances,
)
from eigenlens_engine.methods.dimension.tsne import tsne
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.stages import Run, stage

MOST_NEIGHBOURS = 50
MOST_PERPLEXITY = 100
_ESTIMATE_ROWS = 5000
_MAP_ROWS = 1000  # time and memory grow with their square
_MOST_COMPONENTS = 200


@dataclass(frozen=True, eq=False)
class Preservation:
    n_neighbours: int
    components: Ints
    kept: Floats  # the share of each row's nearest neighbours that are still its nearest
    variance: Floats  # the share of the variance on those components


@dataclass(frozen=True, eq=False)
class Map:
    rows: Ints  # positions in the prepared table
    places: Floats  # rows x 2
    kept: float  # as in Preservation


@stage
def intrinsic(run: Run) -> IntrinsicDimension:
    points = sampled_points(run, _ESTIMATE_ROWS, "Intrinsic dimension")
    return intrinsic_dimension(points.values, seeded(run), run.progress)


def _map_points(run: Run) -> Points:
    points = sampled_points(run, _MAP_ROWS, "Neighbours and maps")
    if len(points.rows) < FEWEST_POINTS:
        raise DataError(f"Comparing neighbours needs {FEWEST_POINTS} different rows; there are {len(points.rows)}.")
    return points


@stage
def _scores(run: Run) -> tuple[Floats, Floats]:
    """The sampled rows on their own principal components, and those components' shares of the variance."""
    values = _map_points(run).values
    model = fit_pca(values, min(_MOST_COMPONENTS, len(values) - 1, values.shape[1]), progress=run.progress)
    return model.transform(values), model.explained_variance_ratio


def _between(points: Floats) -> Floats:
    squares = squared_distances(points, points)
    np.fill_diagonal(squares, np.inf)
    return squares


def _neighbour_count(run: Run) -> int:
    asked = run.read(lambda recipe: recipe.dimension.neighbours)
    most = (len(_map_points(run).rows) - 1) // 2
    if checked("The number of neighbours", asked, 1, MOST_NEIGHBOURS) > most:
        run.note(Notice("fewer-neighbours", f"With so few rows, {most} neighbours are compared instead of {asked}."))
    return min(asked, most)


@stage
def _true_neighbours(run: Run) -> Bools:
    """For each row, which others are among its nearest in all features. Those tied for the last place all count."""
    squares, last = _between(_map_points(run).values), _neighbour_count(run) - 1
    return squares <= np.partition(squares, last, axis=1)[:, [last]] * (1 + 1e-9)


def _share_kept(run: Run, places: Floats) -> float:
    count = _neighbour_count(run)
    nearest = np.argpartition(_between(places), count - 1, axis=1)[:, :count]
    return float(np.take_along_axis(_true_neighbours(run), nearest, axis=1).mean())


@stage
def preservation(run: Run) -> Preservation:
    scores, shares = _scores(run)
    steps = np.union1d(log_steps(len(shares), 48), np.arange(1, min(len(shares), 20) + 1))
    kept = []
    for position, count in enumerate(steps):
        run.progress(position / len(steps), "Comparing neighbours")
        kept.append(_share_kept(run, scores[:, :count]))
    return Preservation(_neighbour_count(run), steps, np.array(kept), np.cumsum(shares)[steps - 1])


def _plane(scores: Floats) -> Floats:
    return np.column_stack([scores[:, :2], np.zeros(len(scores))])[:, :2]


@stage
def pca_map(run: Run) -> Map:
    places = _plane(_scores(run)[0])
    return Map(_map_points(run).rows, places, _share_kept(run, places))


@stage
def _tsne_places(run: Run) -> Floats:
    scores = _scores(run)[0]
    asked = checked("The perplexity", run.read(lambda recipe: recipe.dimension.perplexity), 2, MOST_PERPLEXITY)
    perplexity = min(asked, (len(scores) - 1) / 3)
    if perplexity < asked:
        text = f"t-SNE's perplexity is lowered to {perplexity:.3g}, a third of the number of other rows."
        run.note(Notice("lower-perplexity", text))
    # PCA's layout, shrunk to a speck, with a seeded jitter that lets a line unfold into the plane.
    start = 1e-4 * (_plane(scores) / scores[:, 0].std() + 0.01 * seeded(run).standard_normal((len(scores), 2)))
    return tsne(scores, start, perplexity, run.progress)


@stage
def tsne_map(run: Run) -> Map:
    places = _tsne_places(run)
    return Map(_map_points(run).rows, places, _share_kept(run, places))


@stage
def mapped_rows(run: Run) -> Dataset:
    """The rows that the maps show, in their order."""
    return prepared(run).data.take(_map_points(run).rows)
