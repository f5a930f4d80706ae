"""PCA of all rows of a streamed table."""

from functools import partial

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.preparer import Preparer
from eigenlens_engine.prepare.streamed.preparation import Values, whole_preparer
from eigenlens_engine.stages import Run


def input_values(run: Run) -> Values:
    """From any rows to the columns of `chosen_features`."""
    preparer, places = whole_preparer(run, False, True), _input_places(run)
    is_all = np.array_equal(places, np.arange(len(preparer.features)))
    return preparer.transform if is_all else partial(_chosen, preparer, places)


def _input_places(run: Run) -> Ints:
    places = {name: place for place, name in enumerate(whole_preparer(run, False, True).features)}
    return np.array([places[name] for name in chosen_features(run).features])


def _chosen(preparer: Preparer, places: Ints, data: Dataset) -> Floats:
    return preparer.transform(data)[:, places]
