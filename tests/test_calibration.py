"""The quick part of the calibration benchmark: each claim on all its shapes together, again while it looks wrong."""

import sys
from pathlib import Path

import numpy as np
import pytest

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))

from calibration.claim import Claim, areas, claims_of
from calibration.tables import REPLICATED, TINY

from eigenlens_engine.methods.predict.fisher.stages import lda_validation
from eigenlens_engine.settings.replicates import Replicates

FEWEST_TRIALS, MOST_ROUNDS = 3, 60
SLOW = ("svm", "forest", "logistic", "lasso", "clearly behind", "long table")
CASES = [
    pytest.param(claim, id=f"{area}: {claim.what}")
    for area in areas()
    for claim in claims_of(area)
    if claim.is_bound and not any(word in claim.what.lower() for word in SLOW)
]


def pooled_rate(claim, most_rounds=MOST_ROUNDS):
    rates = []
    for number in range(most_rounds):
        rates += [claim.rate(shape, number) for shape in claim.shapes]
        if len(rates) >= FEWEST_TRIALS and claim.allows(np.mean(rates)):
            break
    return np.mean(rates)


@pytest.mark.parametrize("claim", CASES)
def test_the_stated_rate_holds_on_noise(claim):
    seen = pooled_rate(claim)
    assert claim.allows(seen), f"stated {claim.stated:.1%}, seen {seen:.1%}"


@pytest.mark.parametrize(
    ("stated", "true", "holds"), [(0.05, 0.05, True), (0.05, 0.15, False), (0.95, 0.92, True), (0.95, 0.84, False)]
)
def test_a_false_claim_is_caught(stated, true, holds):
    claim = Claim("A coin", stated, lambda shape, rng: rng.random(50) < true)
    assert claim.allows(pooled_rate(claim)) == claim.allows(np.mean(claim.rates(TINY))) == holds


def test_a_leak_between_replicates_is_caught():
    def beats_chance(shape, rng):
        found = lda_validation(shape.draw(rng).run({"replicates": Replicates("none")}))
        return found.balanced_accuracy > found.luck

    claim = Claim("Replicates are split", 0.05, beats_chance, (REPLICATED,))
    assert pooled_rate(claim, most_rounds=6) > 0.5
