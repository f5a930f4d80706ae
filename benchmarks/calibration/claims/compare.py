"""Comparing two groups, feature by feature.

An alarm counts unless the headline says that the test cannot be trusted on that table.
"""

from dataclasses import replace
from functools import partial
from typing import get_args

import numpy as np

from calibration.claim import Claim
from calibration.tables import GAPPY, SHAPES, SKEWED, TINY, WIDE, Shape
from eigenlens_engine.methods.compare.stages import Tested, tested
from eigenlens_engine.settings.compare import Test
from eigenlens_engine.settings.preparation import StepUse

_UNKIND = (
    Shape("6 and 54, 500 skewed", 60, 500, noise="skewed", minority=0.1),
    Shape("3 and 3, 500 skewed", 6, 500, noise="skewed"),
    Shape("3 and 9", 12, 500, minority=0.25),
    Shape("20 and 380, mostly equal", 400, 100, noise="rare", minority=0.05),
)


def _tested(test: Test, design: str, shape: Shape, rng: np.random.Generator) -> Tested:
    table, changes = shape.draw(rng), {"compare.test": test}
    if design == "filled":
        return tested(table.run({**changes, "preparation.steps": (StepUse("fill", (("method", "half-minimum"),)),)}))
    if design == "paired":
        pairs = np.arange(shape.rows) // 2
        values = table.values + 3 * rng.standard_normal(table.values.shape)[pairs]
        table = replace(table, values=values, classes=np.arange(shape.rows) % 2)
        return tested(table.run({**changes, "compare.paired_by": "pair"}, pair=pairs))
    return tested(table.run(changes))


def discovers(test: Test, design: str, shape: Shape, rng: np.random.Generator) -> bool:
    result = _tested(test, design, shape, rng)
    return result.is_trusted and bool((result.q < 0.05).any())


def small_p(test: Test, shape: Shape, rng: np.random.Generator) -> np.ndarray:
    result = _tested(test, "", shape, rng)
    return (result.p[~np.isnan(result.p)] < 0.05) & result.is_trusted


_DESIGNS = {"": (*SHAPES, *_UNKIND), "paired": (WIDE, TINY, SKEWED, GAPPY), "filled": (GAPPY,)}
CLAIMS = (
    *(
        Claim(
            f"Any feature has q < 0.05 by the {test} test{design and f', {design}'}",
            0.05,
            partial(discovers, test, design),
            shapes,
            40,
            1,
        )
        for design, shapes in _DESIGNS.items()
        for test in get_args(Test)
    ),
    *(
        Claim(f"A feature has p < 0.05 by the {test} test", 0.05, partial(small_p, test), _DESIGNS[""], 8, 1)
        for test in get_args(Test)
    ),
)
