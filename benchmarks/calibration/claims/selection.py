"""The tests and suggestions of feature selection."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from calibration.claim import Claim
from calibration.tables import REPLICATED, SHAPES, SKEWED, TINY, UNBALANCED, WIDE, Shape
from eigenlens_engine.methods.selection.intervals import intervals
from eigenlens_engine.methods.selection.shift.stages import shift, side_distances
from eigenlens_engine.methods.selection.survey import measure_test
from eigenlens_engine.methods.selection.validation.stages import permutations, verdict
from eigenlens_engine.settings.selection import MEASURE_TITLES, Measure
from eigenlens_engine.stages import Run

MANY_SKEWED = Shape("6 and 54, 1,000 skewed", 60, 1000, noise="skewed", minority=0.1)
RARE_CLASS = Shape("10 and 190", 200, 20, minority=0.05)


def _run(shape: Shape, rng: np.random.Generator, amounts: bool = False, **settings: object) -> Run:
    table = shape.draw(rng)
    changes = {f"selection.{path.replace('__', '.')}": value for path, value in settings.items()}
    if not amounts:
        return table.run(changes)
    roles = (("amount", "target"), ("class", "ignored"))
    return table.run({**changes, "roles": roles}, amount=replace(shape, columns=1, gaps=0).draw(rng).values[:, 0])


def discovers(measure: Measure, amounts: bool, shape: Shape, rng: np.random.Generator) -> bool:
    return bool(measure_test(_run(shape, rng, amounts), measure).q.min() < 0.05)


def small_p(shape: Shape, rng: np.random.Generator) -> np.ndarray:
    return measure_test(_run(shape, rng), "f").p < 0.05


def suggests_k(amounts: bool, shape: Shape, rng: np.random.Generator) -> bool:
    return verdict(_run(shape, rng, amounts)).validation.suggested_k is not None


def beats_chance(amounts: bool, shape: Shape, rng: np.random.Generator) -> list[bool]:
    validation = verdict(_run(shape, rng, amounts)).validation
    return [validation.beats_chance(k + 1) for k in range(validation.depth)]


def suggests_k_by(method: str, shape: Shape, rng: np.random.Generator) -> bool:
    return verdict(_run(shape, rng, method=method, validation__repeats=3)).validation.suggested_k is not None


def believes_intervals(shape: Shape, rng: np.random.Generator) -> bool:
    recipe = _run(shape, rng, intervals=5).read(lambda recipe: recipe)
    as_spectra = re.sub(r"\tx(\d+)", r"\t\1 nm", recipe.get("source.pasted"))
    return intervals(Run(recipe.changed({"source.pasted": as_spectra}))).beats_chance


def permutation_alarm(shape: Shape, rng: np.random.Generator) -> bool:
    return permutations(_run(shape, rng, method="f", k=2, validation__permutations=19)).p <= 0.05


def disagrees(shape: Shape, rng: np.random.Generator) -> bool:
    return bool(side_distances(_run(shape, rng, shift__column="class")).q.min() < 0.05)


def tells_apart(shape: Shape, rng: np.random.Generator) -> bool:
    return shift(_run(shape, rng, shift__column="class")).beats_chance


_FEW = (WIDE, TINY, SKEWED, REPLICATED)
_WITH_MANY = (*SHAPES, MANY_SKEWED)
CLAIMS = (
    Claim("A K is suggested", 0.05, partial(suggests_k, False), (*SHAPES, RARE_CLASS)),
    Claim("A K is suggested for a numeric target", 0.05, partial(suggests_k, True), _FEW),
    *(
        Claim(
            f"A K is suggested by {method}, with repeats", 0.05, partial(suggests_k_by, method), (WIDE, REPLICATED), 20
        )
        for method in ("vip", "lasso")
    ),
    Claim("Intervals of a spectrum beat chance", 0.05, believes_intervals, (WIDE, UNBALANCED, REPLICATED), 20),
    Claim("The score at one K beats chance", 0.05, partial(beats_chance, False), trials=15),
    Claim("R² at one K beats chance", 0.05, partial(beats_chance, True), _FEW, 15),
    Claim("A feature's F has p < 0.05", 0.05, small_p, trials=20),
    *(
        Claim(f"Any feature has q < 0.05 by {title}", 0.05, partial(discovers, measure, False), _WITH_MANY, 30)
        for measure, title in MEASURE_TITLES.items()
    ),
    Claim("Any has q < 0.05 by F for a numeric target", 0.05, partial(discovers, "f", True), _FEW, 30),
    Claim("The permutation test has p ≤ 0.05", 0.05, permutation_alarm, (TINY, UNBALANCED, REPLICATED), 30),
    Claim("Any feature disagrees between two sides", 0.05, disagrees, trials=30),
    Claim("A forest tells two sides apart", 0.05, tells_apart, (WIDE, UNBALANCED, REPLICATED), 10),
)
