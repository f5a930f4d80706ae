"""The data of the worked studies. Each has a known truth, and the nuisance that is usual in its field."""

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Dataset, Groups, build_dataset

_QUESTIONS = {
    "workload": ("too much work", "tight deadlines", "works late", "no time for breaks"),
    "team": ("trusts colleagues", "gets help", "feels heard", "enjoys meetings"),
    "pay": ("fair pay", "good benefits", "secure job", "clear promotion"),
}


def _numbered(prefix: str, count: int) -> Groups:
    return Groups(np.arange(count), tuple(f"{prefix}{number:03}" for number in range(1, count + 1)))


def flour_spectra(name: str) -> Dataset:
    """Protein absorbs at 1510, 2055 and 2180 nm. Grain size shifts and stretches each spectrum far more than that."""
    rng, count, wavelengths = np.random.default_rng(0), 80, np.arange(1100, 2500, 4)

    def bands(*places: tuple[int, int, float]) -> Floats:
        return np.sum([height * np.exp(-0.5 * ((wavelengths - at) / width) ** 2) for at, width, height in places], 0)

    protein, water = rng.uniform(8, 16, count), rng.uniform(11, 14, count)
    pure = (
        bands((1510, 28, 0.5), (2055, 24, 0.7), (2180, 26, 0.8)),
        bands((1450, 45, 0.9), (1935, 42, 1.8)),
        bands((1200, 40, 0.15), (1560, 110, 0.35), (1770, 50, 0.2), (2100, 65, 0.6), (2300, 55, 0.55), (2490, 70, 0.7)),
    )
    absorbed = np.column_stack([protein, water, 100 - protein - water]) / 100 @ np.array(pure)
    stretch, shift = rng.normal([[1.0], [0.25]], [[0.12], [0.05]], (2, count))[:, :, None]
    values = stretch * absorbed + shift + rng.normal(0, 4e-4, absorbed.shape)
    measured = (protein + rng.normal(0, 0.2, count)).round(2)
    names = [f"{wavelength} nm" for wavelength in wavelengths]
    return build_dataset(
        name, values.round(5), names, target=("protein", measured), identifier=("flour", _numbered("F", count))
    )


def urine_metabolites(name: str) -> Dataset:
    """In patients, M001 to M006 are doubled and M007 to M012 halved. Each sample is diluted by its own factor."""
    rng, count, width = np.random.default_rng(0), 60, 200
    is_patient = np.arange(count) % 2
    logs = rng.normal(14, 3, width) + rng.normal(0, 0.55, (count, width)) + rng.normal(0, 1, (count, 1))
    logs[:, :12] += np.outer(is_patient, np.repeat([1, -1], 6))
    return build_dataset(
        name,
        (2**logs).round(1),
        _numbered("M", width).labels,
        target=("group", Groups(is_patient, ("control", "patient"))),
        identifier=("sample", _numbered("U", count)),
    )


def staff_survey(name: str) -> Dataset:
    """Three attitudes, each behind four answers of 1 to 5. The night shift differs in workload alone."""
    rng, count = np.random.default_rng(0), 300
    is_night = (rng.random(count) < 0.4).astype(np.intp)
    attitudes = rng.normal(size=(count, len(_QUESTIONS)))
    attitudes[:, 0] += 1.1 * (is_night - 0.4)
    questions = [question for four in _QUESTIONS.values() for question in four]
    felt = np.repeat(attitudes, 4, axis=1) * np.repeat([0.95, 0.85, 0.7], 4) + rng.normal(
        0, 0.6, (count, len(questions))
    )
    return build_dataset(
        name,
        np.clip((3 + felt).round(), 1, 5),
        questions,
        target=("shift", Groups(is_night, ("day", "night"))),
        identifier=("person", _numbered("P", count)),
    )
