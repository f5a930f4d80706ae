"""Small tables for the tests of PCA and Fisher's discriminant."""

import csv

import numpy as np

from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.source import Source
from eigenlens_engine.stages import Run

NOISE = np.random.default_rng(0).normal(size=(80, 4))
AWKWARD = {  # the values, and how many classes
    "two rows": (NOISE[:2], 2),
    "three rows": (NOISE[:3], 2),
    "one feature": (NOISE[:, :1], 2),
    "one class": (NOISE, 1),
    "40 classes": (NOISE, 40),
    "all constant": (np.ones((12, 3)), 2),
    "one row differs": (np.eye(12)[:, :1] * [1.5, 2.5], 2),
    "mostly missing": (np.where(NOISE > 1, NOISE, np.nan), 2),
    "infinities": (np.where(NOISE > 2, np.inf, NOISE), 2),
    "huge": (NOISE * 1e200, 2),
    "large": (NOISE * 1e140, 2),
    "tiny": (NOISE * 1e-140, 2),
    "rank one": (np.outer(NOISE[:20, 0], [1, 2, 3]), 2),
}


def planted(n_rows, n_columns, rank=3, noise=0.5, seed=0):
    random = np.random.default_rng(seed)
    axes = np.linalg.qr(random.normal(size=(n_columns, rank)))[0].T * np.sqrt(n_columns / rank)
    return random.normal(size=(n_rows, rank)) @ axes + noise * random.normal(size=(n_rows, n_columns))


def saved(path, values, names=None, **others):
    """A CSV of `values`, followed by further named columns."""
    values = np.asarray(values, dtype=float)
    names = names or [f"v{place + 1}" for place in range(values.shape[1])]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow([*names, *others])
        for row, *rest in zip(values.tolist(), *others.values(), strict=True):
            writer.writerow(["" if cell != cell else cell for cell in [*row, *rest]])
    return path


def saved_awkward(path, name):
    values, n_classes = AWKWARD[name]
    return saved(path, values, kind=[f"класс {row % n_classes}" for row in range(len(values))])


def source_of(path):
    return Source(paths=(str(path),))


def run_on(path, changes=None, **roles):
    return Run(Recipe(source_of(path), roles=tuple(roles.items())).changed(changes or {}))


def notice_text(run, code):
    return " ".join(notice.text for notice in run.notices if notice.code == code)
