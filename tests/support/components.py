"""Small tables for the tests of PCA and Fisher's discriminant."""

import csv

import numpy as np

from eigenlens_engine.recipe import Recipe
from eigenlens_engine.source import Source
from eigenlens_engine.stages import Run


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


def source_of(path):
    return Source(paths=(str(path),))


def run_on(path, changes=None, **roles):
    return Run(Recipe(source_of(path), roles=tuple(roles.items())).changed(changes or {}))


def notice_text(run, code):
    return " ".join(notice.text for notice in run.notices if notice.code == code)
