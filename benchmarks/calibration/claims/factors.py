"""Factor analysis."""

import numpy as np

from calibration.claim import Claim
from calibration.tables import GAPPY, REPLICATED, SKEWED, TALL, TINY, Shape
from eigenlens_engine.methods.pca.relatives.factors import factor_advice
from eigenlens_engine.methods.pca.relatives.reliability import enough_factors, suitability

_BARELY_TESTED = Shape("two rows for each item", 40, 20)
_SHAPES = (TALL, TINY, _BARELY_TESTED, SKEWED, GAPPY, REPLICATED.with_rows(150))
_ONE_FACTOR = {"pca.method": "factor", "pca.n_components": 1}


def _bartlett(shape: Shape, rng: np.random.Generator) -> bool:
    test = suitability(shape.draw(rng).run(_ONE_FACTOR)).bartlett
    assert test
    return test.p < 0.05


def _advised(shape: Shape, rng: np.random.Generator) -> bool:
    return factor_advice(shape.draw(rng).run(_ONE_FACTOR)).count > 0


def _misfit(shape: Shape, rng: np.random.Generator) -> bool:
    table = shape.draw(rng)
    table.values[:] += rng.standard_normal((shape.rows, 1))
    test = enough_factors(table.run(_ONE_FACTOR))
    assert test
    return test.p < 0.05


CLAIMS = (
    Claim("Bartlett's test finds unrelated items correlated", 0.05, _bartlett, _SHAPES),
    Claim("A factor is advised for unrelated items", 0.05, _advised, _SHAPES),
    Claim("One true factor is called too few", 0.05, _misfit, (TALL, TINY, _BARELY_TESTED, SKEWED), trials=80),
)
