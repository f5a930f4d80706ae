"""Tables that need no file: scikit-learn's, and the made-up ones of the examples.

Projects refer to these by name, so a name and its numbers never change.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset, Groups, build_dataset
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.notices import listed
from eigenlens_engine.sources.made_up_studies import flour_spectra, staff_survey, urine_metabolites


def _bundled(name: str, loader: str, target: str) -> Dataset:
    from sklearn import datasets

    bunch = getattr(datasets, loader)()
    classes = Groups(np.asarray(bunch.target), tuple(str(label) for label in bunch.target_names))
    return build_dataset(name, bunch.data, [str(feature) for feature in bunch.feature_names], target=(target, classes))


def _numbered(values: Floats) -> list[str]:
    return [f"x{number}" for number in range(values.shape[1])]


def _classes(codes: Ints) -> tuple[str, Groups]:
    return "class", Groups(codes, tuple("ABC"[: codes.max() + 1]))


def _generated(name: str, maker: str, names: str = "", **arguments: float) -> Dataset:
    from sklearn import datasets

    values, outcome = getattr(datasets, maker)(**arguments)
    target = ("y", outcome) if outcome.dtype.kind == "f" else _classes(outcome)
    return build_dataset(name, values, list(names) or _numbered(values), target=target)


def _eight_by_four(name: str) -> Dataset:
    values = np.random.default_rng(0).normal(size=(8, 4))
    return build_dataset(name, values, _numbered(values))


def _energy_and_time(name: str) -> Dataset:
    brightness, energy, time, length = np.random.default_rng(0).normal(size=(4, 300))
    values = np.column_stack([5 + 0.7 * brightness + 0.3 * energy, 20 - 2 * brightness + 1.5 * time, 900 + 80 * length])
    return build_dataset(name, values, ["E", "t", "L"], units=["GeV", "s", "m"])


def _hidden_pair(name: str) -> Dataset:
    """Two features that say little alone, because they share a large drift, and everything together."""
    codes = np.arange(400) % 2
    drift, *noise = np.random.default_rng(0).normal(size=(7, len(codes)))
    columns = {
        "decoy": 1.5 * codes + noise[0],
        "weak decoy": 0.9 * codes + noise[1],
        "reading": codes + 6 * drift + 0.12 * noise[2],
        "blank": 6 * drift + 0.12 * noise[3],
        "noise 1": noise[4],
        "noise 2": noise[5],
    }
    return build_dataset(name, np.column_stack(list(columns.values())), list(columns), target=_classes(codes))


def _pure_noise(name: str) -> Dataset:
    values = np.random.default_rng(0).normal(size=(60, 5000))
    return build_dataset(name, values, _numbered(values), target=_classes(np.arange(60) % 2))


def _mismatch(name: str) -> Dataset:
    """A simulation that gets one feature's mean wrong, and another's spread."""
    is_observed = np.arange(2000) % 2
    values = np.random.default_rng(0).normal(size=(len(is_observed), 6))
    values[:, 2] += 0.9 * is_observed
    values[:, 4] *= 1 + is_observed
    origin = ("origin", Groups(is_observed, ("simulated", "observed")))
    return build_dataset(name, values, ["size", "length", "width", "angle", "timing", "distance"], annotations=[origin])


_SAMPLES: dict[str, Callable[[str], Dataset]] = {
    "wine": partial(_bundled, loader="load_wine", target="cultivar"),
    "iris": partial(_bundled, loader="load_iris", target="species"),
    "breast cancer": partial(_bundled, loader="load_breast_cancer", target="diagnosis"),
    "digits": partial(_bundled, loader="load_digits", target="digit"),
    "two clouds": partial(
        _generated, maker="make_blobs", names="xy", n_samples=250, centers=2, cluster_std=2.0, random_state=12
    ),
    "three clouds": partial(
        _generated, maker="make_blobs", names="xyz", n_samples=500, n_features=3, cluster_std=3, random_state=2
    ),
    "two rings": partial(
        _generated, maker="make_circles", names="xy", n_samples=500, noise=0.15, factor=0.4, random_state=0
    ),
    "linear target": partial(
        _generated, maker="make_regression", n_samples=300, n_features=4, n_informative=2, noise=0.1, random_state=0
    ),
    "redundant feature": partial(
        _generated,
        maker="make_classification",
        n_samples=300,
        n_features=3,
        n_informative=2,
        n_redundant=1,
        random_state=0,
    ),
    "fifty features": partial(
        _generated,
        maker="make_classification",
        n_samples=10_000,
        n_features=50,
        n_informative=10,
        n_redundant=20,
        random_state=0,
    ),
    "eight by four": _eight_by_four,
    "energy and time": _energy_and_time,
    "hidden pair": _hidden_pair,
    "pure noise": _pure_noise,
    "simulation mismatch": _mismatch,
    "flour spectra": flour_spectra,
    "urine metabolites": urine_metabolites,
    "staff survey": staff_survey,
}


def sample_table(name: str) -> Dataset:
    if name not in _SAMPLES:
        raise SettingsError(f"There is no sample called “{name}”. There are {listed(list(_SAMPLES), len(_SAMPLES))}.")
    return _SAMPLES[name](name)
