"""Replicates."""

import numpy as np

from calibration.claim import Claim
from calibration.tables import REPLICATED, SHAPES, Shape
from eigenlens_engine.prepare.replicates.stages import replication

_INDEPENDENT = (
    *(shape for shape in SHAPES if shape.replicates == 1),
    Shape("one column", 30, 1),
    Shape("two columns", 16, 2),
    Shape("three skewed columns", 24, 3, noise="skewed"),
)


def _alarm(shape: Shape, rng: np.random.Generator) -> bool:
    return replication(shape.draw(rng).run()) is not None


def _found_by_values(shape: Shape, rng: np.random.Generator) -> bool:
    table = shape.draw(rng)
    return replication(type(table)(table.values, table.classes, None).run()) is not None


CLAIMS = (
    Claim("Independent rows are called replicates", 0.01, _alarm, _INDEPENDENT, trials=100),
    Claim("Unnamed triplicates are found by their values", 0.95, _found_by_values, (REPLICATED,)),
)
