"""PERMANOVA, dispersion and arrows."""

from functools import partial

import numpy as np

from calibration.claim import Claim
from calibration.tables import REPLICATED, SHAPES, SKEWED, UNBALANCED, Shape, Table
from eigenlens_engine.associations.stages import column_test, fitted_annotations
from eigenlens_engine.methods.maps.stages import ORDINATION
from eigenlens_engine.stages import Run

_FEW = {"maps.permutations": 199}
_LOPSIDED = Shape("wide and unbalanced", 20, 300, minority=0.2)
_LOPSIDED_SETS = Shape("replicated and unbalanced", 60, 20, minority=0.25, replicates=3)
_SHAPES = (*SHAPES, _LOPSIDED, _LOPSIDED_SETS)


def _noise(shape: Shape, rng: np.random.Generator) -> Run:
    return shape.draw(rng).run(_FEW)


def _differ(level: float, shape: Shape, rng: np.random.Generator) -> bool:
    found = column_test(_noise(shape, rng), ORDINATION)
    return found is not None and found.location.test.p <= level


def _counts_differ(shape: Shape, rng: np.random.Generator) -> bool:
    table = shape.draw(rng)
    counts = Table(rng.poisson(np.exp(table.values.clip(max=4))).astype(float), table.classes, table.subjects)
    found = column_test(counts.run({**_FEW, "maps.distance": "bray"}), ORDINATION)
    return found is not None and found.location.test.p <= 0.05


def _trend(shape: Shape, rng: np.random.Generator) -> bool:
    depth = rng.lognormal(size=shape.rows)[np.arange(shape.rows) // shape.replicates]
    found = column_test(shape.draw(rng).run({**_FEW, "maps.test": "depth"}, depth=depth), ORDINATION)
    return found is not None and found.location.test.p <= 0.05


def _spreads_differ(shift: float, shape: Shape, rng: np.random.Generator) -> bool:
    table = shape.draw(rng)
    moved = Table(table.values + shift * table.classes[:, None], table.classes, table.subjects)
    found = column_test(moved.run(_FEW), ORDINATION)
    return found is not None and found.dispersion is not None and found.dispersion.corrected.test.p <= 0.05


def _arrows(shape: Shape, rng: np.random.Generator) -> list[bool]:
    """One annotation belongs to the subject, and one to the row."""
    of_subject = rng.lognormal(size=shape.rows)[np.arange(shape.rows) // shape.replicates]
    run = shape.draw(rng).run(_FEW, depth=of_subject, light=rng.standard_normal(shape.rows))
    return [each.fit.test.p <= 0.05 for each in fitted_annotations(run, ORDINATION)]


CLAIMS = (
    Claim("PERMANOVA finds a difference in noise", 0.05, partial(_differ, 0.05), _SHAPES),
    Claim("PERMANOVA's p is at most 0.25 in noise", 0.25, partial(_differ, 0.25), (SKEWED, REPLICATED)),
    Claim("PERMANOVA finds a difference in counts by Bray–Curtis", 0.05, _counts_differ, (UNBALANCED, REPLICATED), 100),
    Claim("PERMANOVA finds a trend with a number in noise", 0.05, _trend, (SKEWED, REPLICATED)),
    Claim("The spreads of groups differ in noise", 0.05, partial(_spreads_differ, 0), _SHAPES),
    Claim("The spreads differ of groups that only lie apart", 0.05, partial(_spreads_differ, 1), _SHAPES),
    Claim("An annotation of noise goes with the map", 0.05, _arrows, trials=30),
)
