"""Tables that need no file."""

from collections.abc import Callable
from functools import partial

import numpy as np

from eigenlens_engine.dataset import Dataset, Groups, build_dataset
from eigenlens_engine.errors import SettingsError
from eigenlens_engine.notices import listed


def _bundled(name: str, loader: str, target: str) -> Dataset:
    from sklearn import datasets

    bunch = getattr(datasets, loader)()
    classes = Groups(np.asarray(bunch.target), tuple(str(label) for label in bunch.target_names))
    return build_dataset(name, bunch.data, [str(feature) for feature in bunch.feature_names], target=(target, classes))


_SAMPLES: dict[str, Callable[[str], Dataset]] = {
    "wine": partial(_bundled, loader="load_wine", target="cultivar"),
    "iris": partial(_bundled, loader="load_iris", target="species"),
    "breast cancer": partial(_bundled, loader="load_breast_cancer", target="diagnosis"),
    "digits": partial(_bundled, loader="load_digits", target="digit"),
}


def sample_table(name: str) -> Dataset:
    if name not in _SAMPLES:
        raise SettingsError(f"There is no sample called “{name}”. There are {listed(list(_SAMPLES), 8)}.")
    return _SAMPLES[name](name)
