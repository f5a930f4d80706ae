"""Varimax: turn the kept components until each is made of few features."""

import numpy as np

from eigenlens_engine.components import pca_kept
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.notices import Fix, Notice
from eigenlens_engine.maths.rotation import Rotated, varimax
from eigenlens_engine.methods.pca.meaning.quality import scaled_loadings
from eigenlens_engine.methods.pca.stages import pca_scores
from eigenlens_engine.stages import Run, stage

_MOST_COMPONENTS = 20


@stage
def rotated(run: Run) -> Rotated:
    kept = pca_kept(run)
    if kept.rank > _MOST_COMPONENTS:
        run.note(Notice("varimax-first", f"Varimax rotates the first {_MOST_COMPONENTS} of the kept components."))
    if kept.n_components == 1 < kept.most_components:
        text = "Only one component is kept, so varimax has nothing to turn."
        run.note(Notice("varimax-of-one", text, fix=Fix("Keep 2", (("pca.n_components", 2),))))
    return varimax(scaled_loadings(kept.first(min(kept.rank, _MOST_COMPONENTS))), run.progress)


def score_rotation(run: Run) -> Floats:
    """Scores times this give the rotated scores, which are uncorrelated and of unit variance."""
    rotation = rotated(run).rotation
    return rotation / np.sqrt(pca_kept(run).explained_variance[: len(rotation), None])


def rotated_scores(run: Run) -> Floats:
    rotation = score_rotation(run)
    return pca_scores(run, tuple(range(len(rotation)))) @ rotation
