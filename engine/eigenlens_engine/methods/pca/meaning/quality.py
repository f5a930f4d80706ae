"""How features and rows relate to the components: correlations, cos² and contributions."""

import numpy as np

from eigenlens_engine.components import pca_fit
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.maths.moments import centred_chunks
from eigenlens_engine.maths.pca import PcaModel
from eigenlens_engine.methods.pca.shares import RowQuality, share
from eigenlens_engine.methods.pca.stages import pca_scores
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run, stage


def scaled_loadings(model: PcaModel) -> Floats:
    """Features by components, each component stretched by its standard deviation."""
    return model.components.T * np.sqrt(model.explained_variance)


def feature_correlations(model: PcaModel) -> Floats:
    """Pearson's r of each feature with each component's scores. Its square is the feature's cos²."""
    return np.clip(share(scaled_loadings(model), np.sqrt(model.column_variance)[:, None]), -1, 1)


def feature_contributions(model: PcaModel) -> Floats:
    return 100 * model.components.T**2


@stage
def _squared_distances(run: Run) -> Floats:
    fit, values = pca_fit(run), chosen_features(run).values
    squares = np.empty(len(values))
    for rows, chunk in centred_chunks(values, fit.mean, run.progress, "Measuring distances"):
        chunk /= fit.divisor
        squares[rows] = np.einsum("ij,ij->i", chunk, chunk)
    return squares


@stage
def row_quality(run: Run, which: tuple[int, ...]) -> RowQuality:
    fit, squares = pca_fit(run), pca_scores(run, which) ** 2
    cos2 = np.minimum(share(squares, _squared_distances(run)[:, None]), 1)
    return RowQuality(cos2, 100 * share(squares, fit.spectrum[list(which)] * (fit.n_samples - 1)))
