"""Clusters."""

import numpy as np

from calibration.claim import Claim
from calibration.tables import GAPPY, REPLICATED, SKEWED, TALL, TINY, WIDE, Shape, Table
from eigenlens_engine.methods.clusters.stages import suggestion

_SKEWED_WIDE = Shape("wide and skewed", 24, 300, noise="skewed")
_FORTY_SUBJECTS = Shape("40 subjects in triplicate", 120, 20, replicates=3)
_APART = 8  # standard deviations between two centres, in ten features


def _found(table: Table, **settings: object) -> int:
    return suggestion(table.run({f"clusters.{name}": value for name, value in settings.items()})).k


def _round(shape: Shape, rng: np.random.Generator) -> bool:
    return _found(shape.draw(rng)) > 1


def _stretched(shape: Shape, rng: np.random.Generator) -> bool:
    """One direction, shared by all features, has ten times the variance of all the others together."""
    direction = rng.standard_normal(shape.columns)
    mixing = np.eye(shape.columns) + 3 * np.outer(direction, direction) / np.linalg.norm(direction)
    return _found(shape.draw(rng, mixing)) > 1


def _gradient(shape: Shape, rng: np.random.Generator) -> bool:
    table = shape.draw(rng)
    return _found(Table(table.values + rng.uniform(0, 10, (shape.rows, 1)), table.classes, None)) > 1


def _counts(shape: Shape, rng: np.random.Generator) -> bool:
    counts = rng.negative_binomial(2, 2 / (2 + rng.lognormal(1, 1, shape.columns)), (shape.rows, shape.columns))
    return _found(Table(counts.astype(float), shape.draw(rng).classes, None), distance="bray") > 1


def _four(shape: Shape, rng: np.random.Generator) -> bool:
    table = shape.draw(rng)
    centres = np.linalg.qr(rng.standard_normal((shape.columns, 4)))[0].T * _APART * (shape.columns / 40) ** 0.25
    planted = centres[np.arange(shape.rows) // shape.replicates % 4]
    return _found(Table(table.values + planted, table.classes, table.subjects), scale="none") == 4


CLAIMS = (
    Claim(
        "One round cloud has clusters",
        0.05,
        _round,
        (TALL, WIDE, TINY, SKEWED, _SKEWED_WIDE, GAPPY, REPLICATED),
    ),
    Claim("One stretched cloud has clusters", 0.05, _stretched, (TALL, WIDE, SKEWED, REPLICATED)),
    Claim("An even gradient has clusters", 0.05, _gradient, (GAPPY, WIDE)),
    Claim("Counts from one community have clusters by Bray–Curtis", 0.05, _counts, (SKEWED,)),
    Claim("Four planted clusters are counted as four", 0.95, _four, (TALL, WIDE, _FORTY_SUBJECTS), trials=20),
    Claim("The same, with gaps or only 20 subjects", 0, _four, (GAPPY, REPLICATED), 20, is_bound=False),
)
