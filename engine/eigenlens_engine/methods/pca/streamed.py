"""PCA of all rows of a streamed table."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.tables import Cells, ResultTable
from eigenlens_engine.maths.moments import Moments
from eigenlens_engine.maths.pca import PcaModel, needs_svd, pca_from_moments, refined_from
from eigenlens_engine.methods.pca.stages import pca_kept
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.preparer import Preparer
from eigenlens_engine.prepare.streamed.census import census
from eigenlens_engine.prepare.streamed.preparation import Values, moments_over, profile_of, whole_preparer
from eigenlens_engine.prepare.streamed.rows import sum_over_rows
from eigenlens_engine.prepare.streamed.writing import with_all_rows
from eigenlens_engine.settings.pca import Scale
from eigenlens_engine.stages import Run, stage


@dataclass(frozen=True, eq=False)
class _Triangle:
    """The R of a QR decomposition. It has the rows' singular values, without their ever being squared."""

    rows: Floats

    @classmethod
    def of(cls, rows: Floats) -> "_Triangle":
        return cls(np.asarray(np.linalg.qr(rows, mode="r")))

    def __add__(self, other: "_Triangle") -> "_Triangle":
        return self.of(np.vstack([self.rows, other.rows]))


def input_values(run: Run) -> Values:
    """From any rows to the columns of `chosen_features`."""
    preparer, places = whole_preparer(run, False, True), _input_places(run)
    is_all = np.array_equal(places, np.arange(len(preparer.features)))
    return preparer.transform if is_all else partial(_chosen, preparer, places)


def whole_pca(run: Run, count: int, scale: Scale) -> PcaModel:
    found, moments = census(run, False), _moments(run).of_columns(_input_places(run))
    span = None
    if scale == "range":
        profile = profile_of(run, found, input_values(run))
        span = profile.most - profile.least
    with np.errstate(over="ignore", invalid="ignore"):
        model = pca_from_moments(moments, count, scale, span, run.progress)
    if not needs_svd(model):
        return model
    fold = partial(_folded, input_values(run), model)
    return refined_from(model, sum_over_rows(run, found.sieve, fold, "Refining the small components").rows)


def with_all_scores(run: Run, sampled: ResultTable) -> ResultTable:
    return with_all_rows(run, sampled, census(run, False).sieve, partial(_scores, input_values(run), pca_kept(run)))


@stage
def _moments(run: Run) -> Moments:
    """Of every prepared feature, so that another scaling or subset needs no further pass."""
    return moments_over(run, census(run, False), whole_preparer(run, False, True).transform)


def _input_places(run: Run) -> Ints:
    places = {name: place for place, name in enumerate(whole_preparer(run, False, True).features)}
    return np.array([places[name] for name in chosen_features(run).features])


def _chosen(preparer: Preparer, places: Ints, data: Dataset) -> Floats:
    return preparer.transform(data)[:, places]


def _folded(values: Values, model: PcaModel, data: Dataset) -> _Triangle:
    return _Triangle.of(model.scaled(values(data)))


def _scores(values: Values, model: PcaModel, data: Dataset) -> list[tuple[str, Cells]]:
    return list(zip(component_names(model.n_components), model.transform(values(data)).T, strict=True))
