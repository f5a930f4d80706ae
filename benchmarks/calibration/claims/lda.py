"""The accuracy of Fisher's discriminant."""

import numpy as np

from calibration.claim import Claim
from calibration.tables import REPLICATED, TINY, Shape
from eigenlens_engine.methods.predict.fisher.stages import lda_validation


def beats_chance(shape: Shape, rng: np.random.Generator, one_by_one: bool = False) -> bool:
    found = lda_validation(shape.draw(rng).run({"lda.leave_one_out": one_by_one}))
    return found.balanced_accuracy > found.luck


def beats_chance_one_by_one(shape: Shape, rng: np.random.Generator) -> bool:
    return beats_chance(shape, rng, one_by_one=True)


CLAIMS = (
    Claim("The headline takes the score for more than chance", 0.05, beats_chance, trials=60),
    Claim("The same, by leave-one-out", 0.05, beats_chance_one_by_one, (TINY, REPLICATED), trials=60),
)
