"""The predictors: their verdicts, p-values and intervals."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from calibration.claim import Claim
from calibration.tables import REPLICATED, SHAPES, SKEWED, TALL, TINY, UNBALANCED, WIDE, Shape
from eigenlens_engine.core.arrays import Bools
from eigenlens_engine.methods.predict import stages
from eigenlens_engine.methods.predict.comparison import compared
from eigenlens_engine.methods.predict.new_samples import new_samples
from eigenlens_engine.stages import Run

PLAIN = Shape("plain", 40, 20)
BATCHED = Shape("batched", 60, 20, replicates=3)  # 5 batches, each with a shift and its own mix of the classes
DESIGNS = (PLAIN, REPLICATED, BATCHED)


def _noise(shape: Shape, rng: np.random.Generator, **choices: object) -> Run:
    table, changes = shape.draw(rng), {f"predict.{name}": value for name, value in {"repeats": 1, **choices}.items()}
    if shape is not BATCHED or table.subjects is None:
        return table.run(changes)
    batches = table.subjects // 4
    leaning = rng.permuted(np.arange(4) < np.array([[1], [3], [2], [1], [3]]), axis=1).ravel().astype(int)
    table = replace(table, values=table.values + 2 * rng.normal(size=(5, shape.columns))[batches])
    table = replace(table, classes=leaning[table.subjects])
    return table.run({**changes, "predict.leave_out": "batch"}, batch=np.array(list("ABCDE"))[batches])


@lru_cache(maxsize=4096)
def _p(shape: Shape, seed: int, method: str, select: int) -> float:
    count = 199 if method in ("pls", "opls", "pcr") and not select else 19
    run = _noise(shape, np.random.default_rng(seed), method=method, select=select, permutations=count)
    test = stages.permutation_test(run)
    assert test is not None
    return test.p


def p_within(low: float, high: float, method: str, shape: Shape, rng: np.random.Generator, select: int = 0) -> bool:
    return low < _p(shape, int(rng.integers(2**32)), method, select) <= high


def beats_chance(method: str, shape: Shape, rng: np.random.Generator) -> bool:
    return not stages.is_doubtful(_noise(shape, rng, method=method, permutations=0))


def auc_covers(shape: Shape, rng: np.random.Generator) -> bool:
    area = stages.headline_scores(_noise(shape, rng)).auc()
    return area is not None and area[1] <= 0.5 <= area[2]


def auc_is_above(shape: Shape, rng: np.random.Generator) -> bool:
    """Without a batch, the others lean to the opposite class, so on noise the true AUC is below 0.5."""
    area = stages.headline_scores(_noise(shape, rng)).auc()
    return area is not None and area[1] > 0.5


def names_a_loser(shape: Shape, rng: np.random.Generator) -> bool:
    return any(entry.is_behind for entry in compared(_noise(shape, rng)))


def new_rows(what: str, method: str, shape: Shape, rng: np.random.Generator) -> Bools:
    """The amount follows three features, with as much noise again, which a subject's rows share."""
    table = shape.with_rows(shape.rows + 60).draw(rng)
    subjects = np.arange(len(table.values)) // shape.replicates
    amounts = np.nan_to_num(table.values[:, :3]).sum(axis=1) + 3**0.5 * rng.normal(size=len(subjects))[subjects]
    old, new = (
        replace(
            table,
            values=table.values[rows],
            classes=table.classes[rows],
            subjects=subjects[rows] if shape.replicates > 1 else None,
        )
        for rows in (slice(shape.rows), slice(shape.rows, None))
    )
    changes = {
        "predict.new_data": new.source(),
        "predict.method": method,
        "predict.permutations": 0,
        "predict.repeats": 1,
    }
    roles = (("class", "annotation"), ("amount", "target"))
    facts = new_samples(old.run({**changes, "roles": roles}, amount=amounts[: shape.rows])).facts
    if what == "outside":
        return np.asarray(facts["outside"])
    low, high = np.asarray(facts["intervals"]).T
    return (low <= amounts[shape.rows :]) & (amounts[shape.rows :] <= high)


_ALL = (*SHAPES, BATCHED)
CLAIMS = (
    Claim("PLS-DA: p is at most 0.05", 0.05, partial(p_within, 0, 0.05, "pls"), _ALL, quick=2, seed="pls"),
    Claim("PLS-DA: p is at most 0.25", 0.25, partial(p_within, 0, 0.25, "pls"), _ALL, quick=2, seed="pls"),
    Claim("PLS-DA: p is over 0.75", 0.25, partial(p_within, 0.75, 1, "pls"), _ALL, quick=2, seed="pls"),
    *(
        Claim(f"{method}: p is at most 0.05", 0.05, partial(p_within, 0, 0.05, method), DESIGNS, trials=40, quick=1)
        for method in ("opls", "pcr", "lda")
    ),
    Claim(
        "LDA on 3 selected features: p is at most 0.05",
        0.05,
        partial(p_within, 0, 0.05, "lda", select=3),
        (WIDE,),
        40,
        1,
    ),
    *(
        Claim(
            f"{method}, without permutations: taken for more than chance",
            0.05,
            partial(beats_chance, method),
            DESIGNS,
            trials,
            1,
        )
        for method, trials in (("pls", 100), ("logistic", 20), ("svm", 20), ("forest", 10))
    ),
    Claim("The AUC's interval holds 0.5", 0.95, auc_covers, (PLAIN, REPLICATED, TALL, WIDE, UNBALANCED), quick=2),
    Claim("The AUC's interval lies above 0.5", 0.025, auc_is_above, (BATCHED,), quick=2),
    Claim("A model is called clearly behind another", 0.05, names_a_loser, (PLAIN,), trials=20, quick=1),
    Claim("PLS: the prediction interval holds a new row", 0.95, partial(new_rows, "interval", "pls"), SHAPES, 30, 2),
    Claim("SVM: the same", 0.95, partial(new_rows, "interval", "svm"), (PLAIN,), 10, 1),
    Claim(
        "A new row is called unlike the fitted ones",
        0.02,
        partial(new_rows, "outside", "pls"),
        (TALL, WIDE, TINY, SKEWED, REPLICATED),
        30,
        2,
    ),
)
