"""Preparation steps, and the health checks that offer them."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from calibration.claim import Claim
from calibration.tables import GAPPY, REPLICATED, SKEWED, TALL, WIDE, Shape, Table
from eigenlens_engine.health.artefacts import FALSE_ALARMS, artefact_checks
from eigenlens_engine.methods.predict.fisher.stages import lda_validation
from eigenlens_engine.methods.predict.stages import is_doubtful
from eigenlens_engine.prepare.steps import parse_step
from eigenlens_engine.settings.predict import PredictSettings
from eigenlens_engine.settings.preparation import Marking
from eigenlens_engine.stages import Run

_BROAD = Shape("broad", 60, 150)
_QC = 18
_LISTS = {
    "ComBat": ["log", "combat:batch=batch"],
    "ComBat that keeps the class": ["log", "combat:batch=batch,keep=class"],
    "drift correction": ["drift:order=order,batch=batch", "log"],
}
_ANY = (  # a random list takes at most one of each, in this order
    ["filter-missing:percent=25,group=class", "filter-low:count=100,percent=35", "filter-rsd:percent=35"],
    ["drift:order=order,batch=batch"],
    ["pqn", "pqn:against=qc", "quantile", "normalise:by=median"],
    ["fill:method=fifth-minimum", "fill:method=median"],
    ["log", "clr", "hellinger", "log-cpm"],
    ["combat:batch=batch,keep=class", "combat:batch=batch"],
    ["most-variable:n=10"],
)


def _in_batches(steps: list[str] | None, shape: Shape, rng: np.random.Generator, **changes: object) -> Run:
    """Amounts that are noise, in three batches that hold 10%, 50% and 90% of one class."""
    steps = steps or [str(rng.choice(kind)) for kind in _ANY if rng.random() < 0.6]
    batches = np.append(np.arange(shape.rows) * 3 // shape.rows, np.arange(_QC) * 3 // _QC)
    classes = (rng.random(len(batches)) < 0.1 + 0.4 * batches).astype(int)
    table = Table(100 * np.exp(shape.with_rows(len(batches)).draw(rng).values * 0.3), classes, None)
    order = np.append(np.arange(shape.rows), np.linspace(0, shape.rows, _QC).round(1))
    kinds = np.repeat(["sample", "QC"], [shape.rows, _QC])
    changes |= {"preparation.steps": tuple(map(parse_step, steps)), "preparation.qc": Marking("type")}
    return table.run(changes, batch=batches, order=order, type=kinds)


def beats_chance(steps: list[str] | None, shape: Shape, rng: np.random.Generator) -> bool:
    found = lda_validation(_in_batches(steps, shape, rng))
    return found.balanced_accuracy > found.luck


def pls_beats_chance(steps: list[str], shape: Shape, rng: np.random.Generator) -> bool:
    return not is_doubtful(_in_batches(steps, shape, rng, predict=PredictSettings(repeats=1, permutations=0)))


def warns(title: str, shape: Shape, rng: np.random.Generator) -> bool:
    return title in _warnings(shape, int(rng.integers(2**32)))


@cache
def _warnings(shape: Shape, seed: int) -> set[str]:
    rng = np.random.default_rng(seed)
    table = shape.draw(rng)
    batches = rng.choice(list("xyz"), shape.rows, p=[0.5, 0.3, 0.2])[np.arange(shape.rows) // shape.replicates]
    run = replace(table, values=table.values + 10).run(batch=batches, order=np.arange(shape.rows))
    return {check.title for check in artefact_checks(run) if check.level == "warning"}


CLAIMS = (
    *(
        Claim(f"Above chance after {name}, in unbalanced batches", 0.05, partial(beats_chance, steps), (_BROAD, GAPPY))
        for name, steps in {**_LISTS, "a random list of steps": None}.items()
    ),
    Claim(
        "PLS-DA is above chance after ComBat that keeps the class",
        0.05,
        partial(pls_beats_chance, _LISTS["ComBat that keeps the class"]),
        (_BROAD,),
    ),
    *(
        Claim(
            f"Health warns of “{title}”",
            FALSE_ALARMS,
            partial(warns, title),
            (TALL, WIDE, SKEWED, REPLICATED),
            100,
            "health",
        )
        for title in ("Dilution", "Batch effect", "Drift", "Batch and target")
    ),
)
