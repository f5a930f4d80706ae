"""Comparing two groups, feature by feature."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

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


@cache
def _tested(test: Test, design: str, shape: Shape, seed: int) -> Tested:
    rng = np.random.default_rng(seed)
    table, changes = shape.draw(rng), {"compare.test": test}
    if design == "filled":
        return tested(table.run({**changes, "preparation.steps": (StepUse("fill", (("method", "half-minimum"),)),)}))
    if design == "paired":
        pairs = np.arange(shape.rows) // 2
        values = table.values + 3 * rng.standard_normal(table.values.shape)[pairs]
        table = replace(table, values=values, classes=np.arange(shape.rows) % 2)
        return tested(table.run({**changes, "compare.paired_by": "pair"}, pair=pairs))
    return tested(table.run(changes))


def _discovers(result: Tested) -> bool:
    return bool((result.q < 0.05).any())


def _discovers_unwarned(result: Tested) -> bool:
    return result.is_trusted and _discovers(result)


def _small_p_unwarned(result: Tested) -> ArrayLike:
    return (result.p[~np.isnan(result.p)] < 0.05) & result.is_trusted


def _claims(test: Test, design: str, shapes: tuple[Shape, ...]) -> Iterator[Claim]:
    name = f"{test.capitalize()} test{design and f', {design}'}"

    def claim(what: str, stated: float, judge: Callable[[Tested], ArrayLike], is_bound: bool = True) -> Claim:
        def trial(shape: Shape, rng: np.random.Generator) -> ArrayLike:
            return judge(_tested(test, design, shape, int(rng.integers(2**32))))

        return Claim(f"{name}: {what}", stated, trial, shapes, 20 if test == "moderated" else 30, name, is_bound)

    unwarned = "" if test == "rank" else ", with no warning"
    yield claim(f"any feature has q < 0.05{unwarned}", 0.05, _discovers_unwarned)
    if not design:
        yield claim(f"a feature has p < 0.05{unwarned}", 0.05, _small_p_unwarned)
    if unwarned:
        yield claim("any feature has q < 0.05, warning or not", 0.05, _discovers, is_bound=False)
        yield claim("the headline warns against the test", 0, lambda result: not result.is_trusted, is_bound=False)


_DESIGNS = {"": (*SHAPES, *_UNKIND), "paired": (WIDE, TINY, SKEWED, GAPPY), "filled": (GAPPY,)}
CLAIMS = tuple(
    claim for design, shapes in _DESIGNS.items() for test in get_args(Test) for claim in _claims(test, design, shapes)
)
