"""PERMANOVA and the annotations' arrows, as PCA offers them."""

from eigenlens_engine.associations.stages import MOST_ROWS, Measured, Ordination
from eigenlens_engine.components import pca_fit
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.maths.distances import distances_title, row_distances
from eigenlens_engine.maths.sampling import sample_notices, sampled_rows
from eigenlens_engine.methods.pca.meaning.reading import read_axes, shown_scores
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.stages import prepared_rows
from eigenlens_engine.stages import Run, stage


@stage
def _measured(run: Run) -> Measured:
    """Over all components, so that the test does not depend on how many are kept."""
    given = chosen_features(run)
    rows = sampled_rows(len(given.values), MOST_ROWS)
    run.note(*sample_notices("PERMANOVA", len(rows), prepared_rows(run).count(run.progress)))
    pairs = row_distances(pca_fit(run).scaled(given.values[rows]), progress=run.progress)
    return Measured(
        given.data.take(rows), pairs, distances_title("euclidean", run.read(lambda recipe: recipe.pca.scale))
    )


def _plane(run: Run) -> tuple[Dataset, Floats]:
    return chosen_features(run).data, shown_scores(run, read_axes(run))


def is_asked(run: Run) -> bool:
    settings = run.read(lambda recipe: recipe.pca_tests)
    return settings.test != "" or settings.arrows


ORDINATION = Ordination("PCA", "pca_tests", _measured, _plane)
